package io.agentworkbench.examples.release;

import com.google.common.collect.Streams;
import com.google.common.reflect.Invokable;
import com.google.common.reflect.TypeToken;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes one use of each documented type and member, and compiles those against today's jars. So
 * the compiler judges what is compatible, wherever a type or a method lives now.
 */
final class ApiProbes {
  /**
   * One line of Java.
   *
   * @param needs the types that it cannot do without
   */
  private record Probe(String name, String code, List<Class<?>> needs) {}

  private final List<Probe> probes = new ArrayList<>();

  ApiProbes(DocumentedApi api) {
    for (Class<?> type : api.types()) {
      probes.add(new Probe(name(type), "{ " + type.getCanonicalName() + " exists; }", List.of()));
      api.members(type).forEach(member -> use(type, member));
      if (api.implementable(type)) {
        implement(type);
      }
    }
  }

  int size() {
    return probes.size();
  }

  /** Why each broken use is, by its name. A type that is gone stands for all uses that need it. */
  Map<String, String> breaks(List<Path> classPath, Path folder) throws IOException {
    Path source =
        Files.write(
            Files.createDirectories(folder).resolve("Probes.java"),
            IntStream.range(0, probes.size())
                .mapToObj(i -> "class Probe" + i + probes.get(i).code())
                .toList());
    Map<Probe, String> errors = new LinkedHashMap<>();
    for (var error : Javac.compile(source, classPath, List.of(), folder)) {
      errors.putIfAbsent(
          probes.get((int) error.getLineNumber() - 1), error.getMessage(Locale.ROOT));
    }
    Set<String> gone =
        errors.keySet().stream()
            .filter(probe -> probe.needs().isEmpty())
            .map(Probe::name)
            .collect(Collectors.toSet());
    Map<String, String> breaks = new TreeMap<>();
    errors.forEach(
        (probe, error) -> {
          if (probe.needs().stream().map(ApiProbes::name).noneMatch(gone::contains)) {
            breaks.putIfAbsent(probe.name(), error);
          }
        });
    return breaks;
  }

  private void use(Class<?> type, Member member) {
    boolean shared = Modifier.isStatic(member.getModifiers());
    String target = shared ? type.getCanonicalName() : "self";
    String body;
    if (member instanceof Field field) {
      body =
          "%s use() { return %s.%s; }"
              .formatted(source(field.getGenericType()), target, field.getName());
    } else if (member instanceof Method method) {
      Invokable<?, ?> invoked = TypeToken.of(type).method(method);
      body =
          "%s { %s%s.%s(%s); }"
              .formatted(
                  header(invoked, "use", method.getTypeParameters()),
                  method.getReturnType() == void.class ? "" : "return ",
                  target,
                  method.getName(),
                  arguments(invoked));
    } else {
      Invokable<?, ?> invoked = Invokable.from((Constructor<?>) member);
      body =
          "%s { return new %s(%s); }"
              .formatted(
                  header(invoked, "use", ((Constructor<?>) member).getTypeParameters()),
                  self(type),
                  arguments(invoked));
    }
    probes.add(
        new Probe(
            member instanceof Constructor<?>
                ? "new " + name(type)
                : name(type) + "." + member.getName(),
            "%s { %s self; %s }".formatted(variables(type.getTypeParameters()), self(type), body),
            Stream.concat(Stream.of(type), DocumentedApi.mentioned(member)).toList()));
  }

  private void implement(Class<?> type) {
    List<Method> due =
        Stream.concat(Stream.of(type.getMethods()), Stream.of(type.getDeclaredMethods()))
            .filter(method -> Modifier.isAbstract(method.getModifiers()))
            .distinct()
            .toList();
    String methods =
        due.stream()
            .map(
                method ->
                    "@Override public %s { throw new Error(); }"
                        .formatted(
                            header(
                                TypeToken.of(type).method(method),
                                method.getName(),
                                method.getTypeParameters())))
            .collect(Collectors.joining(" "));
    String relation = type.isInterface() ? "implements" : "extends";
    probes.add(
        new Probe(
            relation + " " + name(type),
            "%s %s %s { %s }"
                .formatted(variables(type.getTypeParameters()), relation, self(type), methods),
            Stream.concat(Stream.of(type), due.stream().flatMap(DocumentedApi::mentioned))
                .toList()));
  }

  private static String header(Invokable<?, ?> code, String name, TypeVariable<?>[] variables) {
    String parameters =
        Streams.mapWithIndex(
                code.getParameters().stream(),
                (parameter, i) -> source(parameter.getType().getType()) + " a" + i)
            .collect(Collectors.joining(", "));
    String exceptions =
        Stream.concat(
                Stream.of("Error"),
                code.getExceptionTypes().stream().map(thrown -> source(thrown.getType())))
            .collect(Collectors.joining(", "));
    return "%s %s %s(%s) throws %s"
        .formatted(
            variables(variables),
            source(code.getReturnType().getType()),
            name,
            parameters,
            exceptions);
  }

  private static String arguments(Invokable<?, ?> code) {
    return IntStream.range(0, code.getParameters().size())
        .mapToObj(i -> "a" + i)
        .collect(Collectors.joining(", "));
  }

  private static String variables(TypeVariable<?>[] variables) {
    return variables.length == 0
        ? ""
        : Stream.of(variables)
            .map(
                variable ->
                    variable.getName()
                        + " extends "
                        + Stream.of(variable.getBounds())
                            .map(ApiProbes::source)
                            .collect(Collectors.joining(" & ")))
            .collect(Collectors.joining(", ", "<", ">"));
  }

  private static String self(Class<?> type) {
    return type.getCanonicalName()
        + (type.getTypeParameters().length == 0
            ? ""
            : Stream.of(type.getTypeParameters())
                .map(TypeVariable::getName)
                .collect(Collectors.joining(", ", "<", ">")));
  }

  private static String source(Type type) {
    return type.getTypeName().replace('$', '.');
  }

  /** Without its package, as a changelog would write it. */
  private static String name(Class<?> type) {
    return source(type).replaceFirst("^([a-z0-9]+\\.)+", "");
  }
}
