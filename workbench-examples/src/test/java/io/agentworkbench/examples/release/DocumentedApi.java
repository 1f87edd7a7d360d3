package io.agentworkbench.examples.release;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.reflect.TypeToken;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * What a manual shows of a library. A type is shown if the manual's code names it, or if a shown
 * member returns, takes or throws it, or the supertype that it is nested in. Of a shown type, these
 * members are shown: those whose names are in the manual's code, a record's components, an enum's
 * constants, what an implementation must define, and the constructors if the manual has {@code new}
 * before the type.
 */
final class DocumentedApi {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```(\\w*)\\n.*?^ *```");
  private static final Pattern SPAN = Pattern.compile("(?s)(`++).+?\\1");

  private final String code;
  private final Set<String> words;
  private final Set<Class<?>> exported;
  private final Predicate<Class<?>> implementable;
  private final Set<Class<?>> shown = new TreeSet<>(Comparator.comparing(Class::getName));

  /** {@code open} says which interfaces and abstract classes users may implement. */
  DocumentedApi(String manual, Set<Class<?>> exported, Predicate<Class<?>> open) {
    // By paragraph, so that a stray backtick hides little.
    Stream<MatchResult> spans =
        Splitter.on("\n\n")
            .splitToStream(BLOCK.matcher(manual).replaceAll(""))
            .flatMap(paragraph -> SPAN.matcher(paragraph).results());
    code =
        Stream.concat(
                spans,
                BLOCK.matcher(manual).results().filter(block -> block.group(1).equals("java")))
            .map(MatchResult::group)
            .collect(Collectors.joining("\n"));
    words =
        Pattern.compile("\\w+")
            .matcher(code)
            .results()
            .map(MatchResult::group)
            .collect(Collectors.toSet());
    this.exported = exported;
    implementable =
        open.and(
            type ->
                Modifier.isAbstract(type.getModifiers())
                    && !type.isSealed()
                    && !type.isEnum()
                    && !type.isAnnotation());
    for (int before = -1; shown.size() > before; ) {
      before = shown.size();
      exported.stream().filter(this::named).forEach(this::show);
    }
  }

  /** The public types outside {@code internal} packages, nested ones included. */
  static Set<Class<?>> exported(Collection<Path> jars, ClassLoader loader)
      throws IOException, ClassNotFoundException {
    Set<Class<?>> types = new HashSet<>();
    for (Path jar : jars) {
      try (ZipFile zip = new ZipFile(jar.toFile())) {
        for (ZipEntry entry : Collections.list(zip.entries())) {
          String name = entry.getName();
          if (name.endsWith(".class") && !name.contains("/internal/") && !name.contains("-")) {
            Class<?> type =
                Class.forName(name.replaceFirst("\\.class$", "").replace('/', '.'), false, loader);
            if (isPublic(type)) {
              types.add(type);
            }
          }
        }
      }
    }
    return types;
  }

  /**
   * A name such as {@code Builder}, which several types have, counts only after its outer one's.
   */
  private boolean named(Class<?> type) {
    Class<?> outer = type.getEnclosingClass();
    String name = type.getSimpleName();
    return words.contains(name)
        && (outer == null
            || code.contains(outer.getSimpleName() + "." + name)
            || (shown.contains(outer)
                && exported.stream().filter(other -> other.getSimpleName().equals(name)).count()
                    == 1));
  }

  private static boolean isPublic(Class<?> type) {
    return Modifier.isPublic(type.getModifiers())
        && (type.getEnclosingClass() == null || isPublic(type.getEnclosingClass()));
  }

  Set<Class<?>> types() {
    return shown;
  }

  /** The names of the other public types. */
  List<String> unshown() {
    return Sets.difference(exported, shown).stream().map(Class::getName).sorted().toList();
  }

  boolean implementable(Class<?> type) {
    return implementable.test(type);
  }

  List<Member> members(Class<?> type) {
    // What it inherits from another exported type counts as that one's.
    Stream<Method> methods =
        Stream.of(type.getMethods())
            .filter(method -> !method.isSynthetic())
            .filter(
                method ->
                    method.getDeclaringClass() == type
                        || (method
                                .getDeclaringClass()
                                .getPackageName()
                                .equals(type.getPackageName())
                            && !exported.contains(method.getDeclaringClass())))
            .filter(
                method ->
                    words.contains(method.getName())
                        || isComponent(method)
                        || (implementable(type) && Modifier.isAbstract(method.getModifiers())));
    Stream<Field> fields =
        Stream.of(type.getFields())
            .filter(field -> field.isEnumConstant() || words.contains(field.getName()));
    boolean constructed =
        Pattern.compile("new (\\w+\\.)*" + type.getSimpleName() + "[(<]").matcher(code).find();
    return Streams.<Member>concat(
            methods, fields, Stream.of(type.getConstructors()).filter(any -> constructed))
        .sorted(Comparator.comparing(Member::toString))
        .toList();
  }

  private static boolean isComponent(Method method) {
    return method.getDeclaringClass().isRecord()
        && Stream.of(method.getDeclaringClass().getRecordComponents())
            .anyMatch(component -> component.getAccessor().equals(method));
  }

  private void show(Class<?> type) {
    if (exported.contains(type) && shown.add(type)) {
      TypeToken.of(type).getTypes().rawTypes().forEach(this::show);
      Optional.ofNullable(type.getEnclosingClass()).ifPresent(this::show);
      Stream.of(type.getDeclaredClasses()).filter(type::isAssignableFrom).forEach(this::show);
      members(type).stream().flatMap(DocumentedApi::mentioned).forEach(this::show);
    }
  }

  /** The classes in a member's signature. */
  static Stream<Class<?>> mentioned(Member member) {
    Stream<Type> types =
        member instanceof Executable code
            ? Streams.concat(
                Stream.of(code.getAnnotatedReturnType().getType()),
                Stream.of(code.getGenericParameterTypes()),
                Stream.of(code.getGenericExceptionTypes()))
            : Stream.of(((Field) member).getGenericType());
    return types.flatMap(DocumentedApi::classes);
  }

  private static Stream<Class<?>> classes(Type type) {
    return switch (type) {
      case Class<?> plain -> plain.isArray() ? classes(plain.getComponentType()) : Stream.of(plain);
      case ParameterizedType generic ->
          Stream.concat(
                  Stream.of(generic.getRawType()), Stream.of(generic.getActualTypeArguments()))
              .flatMap(DocumentedApi::classes);
      case WildcardType wildcard ->
          Stream.concat(Stream.of(wildcard.getUpperBounds()), Stream.of(wildcard.getLowerBounds()))
              .flatMap(DocumentedApi::classes);
      case GenericArrayType array -> classes(array.getGenericComponentType());
      default -> Stream.empty();
    };
  }
}
