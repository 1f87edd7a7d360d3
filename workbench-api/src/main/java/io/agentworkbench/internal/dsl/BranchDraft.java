package io.agentworkbench.internal.dsl;

import io.agentworkbench.Body;
import io.agentworkbench.BranchStep;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.internal.graph.Op;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The cases of a branch over an enum or a sealed type. */
final class BranchDraft<K, T> extends StepDraft<T> implements BranchStep<K, T> {
  private final Ref<? extends K> key;
  private final Class<K> type;
  private final Map<String, FlowDraft> cases = new LinkedHashMap<>();

  /** What each case takes: an enum's constant, or a class. */
  private final Map<String, Object> takes = new LinkedHashMap<>();

  BranchDraft(Place place, Ref<? extends K> key, Class<K> type) {
    super(place);
    this.key = key;
    this.type = type;
    judged(input(key));
  }

  @Override
  public BranchStep<K, T> on(K constant, Body<T> body) {
    if (constant instanceof Enum<?> known) {
      return add(known.name(), known, body);
    }
    problem("the case '" + constant + "' is no constant of an enum. Name its class instead.");
    return this;
  }

  @Override
  public <C extends K> BranchStep<K, T> on(Class<C> subtype, Stage<C, T> body) {
    return add(subtype.getSimpleName(), subtype, flow -> body.define(flow, key.map(subtype::cast)));
  }

  @Override
  public BranchStep<K, T> otherwise(Body<T> body) {
    return add("otherwise", type, body);
  }

  private BranchStep<K, T> add(String name, Object taken, Body<T> body) {
    once("the case '" + name + "'");
    if (!takes.containsKey(name) && missing(taken).isEmpty()) {
      problem(
          "the case '"
              + name
              + "' can never run, since those before it cover it. Remove it, or move it up.");
    }
    takes.put(name, taken);
    cases.put(name, body(path() + "#" + name, body));
    return this;
  }

  /** The names of the parts of a class, or of one constant, that no case so far takes. */
  private List<String> missing(Object part) {
    if (!(part instanceof Class<?> whole)) {
      return takes.values().stream().anyMatch(taken -> fits(taken, part))
          ? List.of()
          : List.of(((Enum<?>) part).name());
    }
    if (takes.values().stream()
        .anyMatch(taken -> taken instanceof Class<?> wider && wider.isAssignableFrom(whole))) {
      return List.of();
    }
    Object[] parts =
        whole.isEnum()
            ? whole.getEnumConstants()
            : whole.isSealed() && Modifier.isAbstract(whole.getModifiers())
                ? whole.getPermittedSubclasses()
                : null;
    return parts == null
        ? List.of(whole.getSimpleName())
        : Stream.of(parts).flatMap(each -> missing(each).stream()).distinct().toList();
  }

  private static boolean fits(Object taken, Object value) {
    return taken instanceof Class<?> wider ? wider.isInstance(value) : taken.equals(value);
  }

  @Override
  Op op() {
    List<String> missing = missing(type);
    if (!missing.isEmpty()) {
      problem(
          "there is no case for "
              + String.join(", ", missing)
              + ". Add .on(...) for each, or .otherwise(...).");
    }
    Map<String, Object> frozen = ordered(takes);
    Ref<String> choice =
        key.map(
            value ->
                frozen.entrySet().stream()
                    .filter(entry -> fits(entry.getValue(), value))
                    .findFirst()
                    .orElseThrow()
                    .getKey());
    return new Op.Branch(expr(choice), FlowDraft.freeze(cases));
  }
}
