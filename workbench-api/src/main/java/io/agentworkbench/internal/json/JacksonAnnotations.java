package io.agentworkbench.internal.json;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Jackson 2 and 3 share most annotations. Those of databind exist twice, and each version passes
 * over the other's in silence.
 */
public final class JacksonAnnotations {
  private static final String TWO = "com.fasterxml.jackson.databind.annotation.";
  private static final String THREE = "tools.jackson.databind.annotation.";
  private static final Set<Class<?>> FOR_TWO_ONLY =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private JacksonAnnotations() {}

  /** Whether some workflow uses this type, and Jackson 3 would miss one of its annotations. */
  public static boolean needsJackson2(Class<?> type) {
    return FOR_TWO_ONLY.contains(type);
  }

  /** Notes a workflow's type, and names an annotation of it that Jackson 2 would miss. */
  static Optional<String> note(Class<?> type) {
    List<List<String>> annotations =
        places(type).map(place -> names(place.getDeclaredAnnotations())).toList();
    if (withoutTwin(annotations, TWO, THREE).isPresent()) {
      FOR_TWO_ONLY.add(type);
    }
    return withoutTwin(annotations, THREE, TWO).map(name -> "@" + name);
  }

  private static Optional<String> withoutTwin(List<List<String>> places, String own, String other) {
    return places.stream()
        .flatMap(
            names ->
                names.stream()
                    .filter(name -> name.startsWith(own))
                    .filter(name -> !names.contains(other + name.substring(own.length()))))
        .findFirst();
  }

  private static List<String> names(Annotation[] annotations) {
    return Stream.of(annotations).map(found -> found.annotationType().getName()).toList();
  }

  private static Stream<AnnotatedElement> places(@Nullable Class<?> type) {
    if (type == null || type.getClassLoader() == null) {
      return Stream.empty();
    }
    return Stream.<Stream<? extends AnnotatedElement>>of(
            Stream.of(type),
            Stream.of(type.getDeclaredFields()),
            Stream.of(type.getDeclaredMethods()),
            Stream.of(type.getDeclaredConstructors())
                .flatMap(constructor -> Stream.of(constructor.getParameters())),
            places(type.getSuperclass()),
            Stream.of(type.getInterfaces()).flatMap(JacksonAnnotations::places))
        .flatMap(places -> places);
  }
}
