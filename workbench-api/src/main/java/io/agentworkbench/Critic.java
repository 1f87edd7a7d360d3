package io.agentworkbench;

import io.agentworkbench.agent.Role;
import io.agentworkbench.internal.dsl.Critics;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Judges an agent's answer, or the result of a command or task that can be repeated. A critic that
 * fails rejects. One whose verdict cannot be read is asked again, like any agent whose answer is
 * invalid.
 *
 * <p>Only Workbench implements this interface.
 */
public interface Critic<T> {
  /** Rejects with {@code reason} unless the answer passes {@code test}, which must be pure. */
  static <T> Critic<T> check(String reason, Predicate<? super T> test) {
    return judge(answer -> test.test(answer) ? Judgement.pass("") : Judgement.fail(reason));
  }

  /** Rejects unless the pure function passes the answer; its evidence is the reason. */
  static <T> Critic<T> judge(Function<? super T, Judgement> judge) {
    return Critics.judge(Ref.of(true), (T answer, Boolean unused) -> judge.apply(answer));
  }

  /** Like {@link #judge(Function)}, with an earlier result to compare the answer with. */
  static <T, C> Critic<T> judge(Ref<C> context, BiFunction<? super T, ? super C, Judgement> judge) {
    return Critics.judge(context, judge);
  }

  /** Rejects unless this check exits with 0; its output is the reason. */
  static Critic<Object> command(String... arguments) {
    return command(Ref.of(List.of(arguments)));
  }

  /** The same with computed arguments. */
  static Critic<Object> command(Ref<List<String>> arguments) {
    return Critics.command(arguments);
  }

  /** Has a read-only agent in the role "critic" hold the request and answer to the criteria. */
  static Critic<Object> agent(String criteria) {
    return agent(Ref.of(criteria), "critic");
  }

  /** The same in another role. */
  static Critic<Object> agent(Ref<String> criteria, String role) {
    return agent(criteria, Role.named(role).build());
  }

  /** The same with defaults for the role, which the host may override. */
  static Critic<Object> agent(Ref<String> criteria, Role role) {
    return Critics.agent(criteria, role);
  }
}
