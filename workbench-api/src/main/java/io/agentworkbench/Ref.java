package io.agentworkbench;

import io.agentworkbench.internal.dsl.ExprRef;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A typed handle on a value that will exist when the workflow runs.
 *
 * <p>The functions given to {@code map} and {@code zip} must be pure and must not return null: they
 * run whenever the value is needed, also on resume. One that throws fails the step that needed it.
 *
 * <p>Only Workbench implements this interface.
 */
public interface Ref<T> {
  /** A value known at definition. It must not be changed afterwards. */
  static <T> Ref<T> of(T value) {
    return ExprRef.constant(value);
  }

  /** What a body returns when it has nothing to give. */
  static Ref<Done> done() {
    return of(Done.DONE);
  }

  /**
   * A value computed from any number of others: {@code combine(v -> v.get(a) + v.get(b), a, b)}.
   */
  static <R> Ref<R> combine(Function<Values, ? extends R> function, Ref<?>... refs) {
    return ExprRef.combine(function, List.of(refs));
  }

  /** The values of several refs, in order. */
  static <T> Ref<List<T>> all(List<? extends Ref<? extends T>> refs) {
    return ExprRef.all(refs);
  }

  /** A value computed from this one. It is no step, and nothing is recorded. */
  default <R> Ref<R> map(Function<? super T, ? extends R> function) {
    return ExprRef.map(this, function);
  }

  /** A value computed from this one and another. */
  default <U, R> Ref<R> zip(Ref<U> second, BiFunction<? super T, ? super U, ? extends R> function) {
    return ExprRef.zip(this, second, Ref.of(true), (a, b, unused) -> function.apply(a, b));
  }

  /** A value computed from this one and two others. */
  default <U, V, R> Ref<R> zip(
      Ref<U> second,
      Ref<V> third,
      Function3<? super T, ? super U, ? super V, ? extends R> function) {
    return ExprRef.zip(this, second, third, function);
  }

  /** A function of three values. */
  @FunctionalInterface
  interface Function3<A, B, C, R> {
    /** Computes the value. */
    R apply(A first, B second, C third);
  }

  /** The values of the refs given to {@link #combine}. Only Workbench implements this interface. */
  interface Values {
    /** The value of one of those refs. Any other fails the step. */
    <V> V get(Ref<V> ref);
  }
}
