package io.agentworkbench.engine.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Action;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Critic;
import io.agentworkbench.Done;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.TaskStep;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunStatus;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Inline tasks, and critics on tasks and commands. */
public class TaskTest extends Behaviour {
  sealed interface Payment {}

  record Cash(int cents) implements Payment {}

  record Card(int cents) implements Payment {}

  record Pair<A, B>(A first, B second) {}

  private final AtomicInteger runs = new AtomicInteger();

  private TaskStep<Integer> counting(Flow flow) {
    return flow.task("count", Ref.of("x"), Integer.class, (in, context) -> runs.incrementAndGet())
        .repeatable();
  }

  @Test
  protected void anInlineTaskIsGivenItsInputWithItsTypes() {
    List<Object> values =
        List.of(
            "text",
            1L,
            new BigDecimal("1.50"),
            Duration.ofDays(1),
            Path.of("a/b"),
            RunStatus.BLOCKED,
            new Cash(1),
            List.<Payment>of(new Cash(1), new Card(1)),
            Set.of(new Card(2)),
            Optional.of(new Cash(3)),
            Optional.empty(),
            Map.of(4L, List.of(new Cash(2))),
            new Pair<>(new Card(5), Optional.of(6L)),
            json(Map.of("a", 1)));
    List<Object> given = new CopyOnWriteArrayList<>();
    var result =
        run(flow -> flow.task("take", Ref.of(values), (input, context) -> given.addAll(input)));
    assertThat(result.output()).isEqualTo(json(Done.DONE));
    assertThat(given).isEqualTo(values);
  }

  @Test
  protected void anInlineTaskRunsOnceOverAResume() {
    var waiting =
        run(
            flow -> {
              Ref<Integer> count =
                  flow.task(
                      "count",
                      Ref.of(10),
                      Integer.class,
                      (in, context) -> in + runs.incrementAndGet());
              flow.task(
                  "again",
                  Action.of("again", Integer.class, (in, context) -> runs.addAndGet(in)),
                  count);
              flow.approval("go-on");
              return count;
            });
    assertThat(backend.answer(waiting.questions().getFirst(), Reply.approve("ann")).output())
        .isEqualTo(json(11));
    assertThat(runs).hasValue(12);
  }

  @Test
  protected void aRejectedTaskRunsAgainButNotOnAResume() {
    var waiting =
        run(
            flow -> {
              Ref<Integer> count =
                  counting(flow).critic(Critic.check("Too small.", n -> n > 2)).retries(3);
              flow.approval("go-on");
              return count;
            });
    var result = backend.answer(waiting.questions().getFirst(), Reply.approve("ann"));
    assertThat(result.output()).isEqualTo(json(3));
    assertThat(result.rejections())
        .map(Event.AttemptRejected::call)
        .containsExactly("count", "count@2");
    assertThat(runs).hasValue(3);
  }

  @Test
  protected void aTaskFailsWhenItsRetriesRunOut() {
    fake.onRole("critic").reject("Not round.");
    var result = run(flow -> counting(flow).critic(Critic.agent("It is round.")));
    assertThat(failures(result)).containsExactly("count REJECTED");
    assertThat(result.failures().getFirst().message()).contains("Not round.");
    assertThat(fake.requests())
        .map(request -> request.data().get("answer").asText())
        .containsExactly("1", "2");
  }

  @Test
  protected void aCriticCanRerunAFlakyCheck() {
    builder.commands(
        (arguments, folder, context) ->
            new CommandResult(arguments, runs.incrementAndGet() == 1 ? 1 : 0, ""));
    var result =
        run(
            flow ->
                flow.check("tests", "tests")
                    .critic(Critic.check("Red.", CommandResult::succeeded)));
    assertThat(result.succeeded()).isTrue();
    assertThat(result.rejections()).hasSize(1);
  }

  @Test
  protected void aCriticDoesNotExcuseABadExit() {
    commandsExitWithLastArgument();
    var result = run(flow -> flow.check("tests", "tests", "1").critic(Critic.command("lint", "0")));
    assertThat(failures(result)).containsExactly("tests COMMAND");
  }
}
