package io.agentworkbench.internal.dsl;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.Ref;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.graph.Expr;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A ref, as the expression behind it. */
public class ExprRef<T> implements Ref<T> {
  public static final String JOINED =
      "a Ref is joined into a text, which then lacks its value. Pass it to with() or showing(), or build the text inside map() or zip().";

  // With a number, so that a text which merely quotes this one is not taken for it.
  private static final String AS_TEXT =
      "Ref@"
          + Integer.toHexString(System.identityHashCode(ExprRef.class))
          + "(a later value: pass it to with(), or read it in map())";

  private final Expr expr;

  ExprRef(Expr expr) {
    this.expr = expr;
  }

  public static <T> Ref<T> constant(T value) {
    return new ExprRef<>(
        new Expr.Constant(requireNonNull(value, "A Ref cannot hold null; use Optional.")));
  }

  public static <T> Ref<List<T>> all(List<? extends Ref<? extends T>> refs) {
    return new ExprRef<>(new Expr.Apply(refs.stream().map(ExprRef::expr).toList(), List::copyOf));
  }

  public static <A, R> Ref<R> map(Ref<A> first, Function<? super A, ? extends R> function) {
    return new ExprRef<>(
        new Expr.Apply(
            List.of(expr(first)), values -> function.apply(ExprRef.<A>cast(values.get(0)))));
  }

  public static <A, B, C, R> Ref<R> zip(
      Ref<A> first,
      Ref<B> second,
      Ref<C> third,
      Function3<? super A, ? super B, ? super C, ? extends R> function) {
    List<Expr> arguments = List.of(expr(first), expr(second), expr(third));
    return new ExprRef<>(
        new Expr.Apply(
            arguments,
            values ->
                function.apply(
                    ExprRef.<A>cast(values.get(0)),
                    ExprRef.<B>cast(values.get(1)),
                    ExprRef.<C>cast(values.get(2)))));
  }

  public static <R> Ref<R> combine(Function<Values, ? extends R> function, List<Ref<?>> refs) {
    List<Expr> arguments = refs.stream().map(ExprRef::expr).toList();
    return new ExprRef<>(
        new Expr.Apply(arguments, values -> function.apply(new Combined(arguments, values))));
  }

  private record Combined(List<Expr> arguments, List<Object> values) implements Values {
    @Override
    @SuppressWarnings("ReferenceEquality") // Comparing expressions in depth takes exponential time.
    public <V> V get(Ref<V> ref) {
      Expr wanted = expr(ref);
      for (int i = 0; i < arguments.size(); i++) {
        if (arguments.get(i) == wanted
            || (wanted instanceof Expr.Slot && wanted.equals(arguments.get(i)))) {
          return cast(values.get(i));
        }
      }
      throw new WorkbenchException(
          "combine() reads a Ref that it was not given. List that Ref after the function.");
    }
  }

  /**
   * Whether a value that is meant as a constant has a ref in its lists, maps, optionals or records.
   */
  static boolean isHeldBy(@Nullable Object value) {
    return switch (value) {
      case Ref<?> ref -> true;
      case Collection<?> items -> items.stream().anyMatch(ExprRef::isHeldBy);
      case Map<?, ?> map -> isHeldBy(map.values());
      case Optional<?> optional -> isHeldBy(optional.orElse(null));
      case Record record -> isJoinedInto(record.toString());
      case null, default -> false;
    };
  }

  static Expr expr(Ref<?> ref) {
    if (requireNonNull(ref, "A Ref is needed here, not null.") instanceof ExprRef<?> known) {
      return known.expr;
    }
    throw new IllegalArgumentException(
        "A Ref must come from a step, Ref.of, map or zip, not from "
            + ref.getClass().getName()
            + ".");
  }

  /** The graph is untyped; the DSL's signatures have already checked what flows where. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public static <T> T cast(Object value) {
    return (T) value;
  }

  @Override
  public String toString() {
    return AS_TEXT;
  }

  /** Whether a text, or one in a list, holds a ref where its value was meant. */
  public static boolean isJoinedInto(Object value) {
    return value instanceof List<?> list
        ? list.stream().anyMatch(ExprRef::isJoinedInto)
        : value instanceof String text && text.contains(AS_TEXT);
  }
}
