package io.agentworkbench.engine.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Body;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Flow;
import io.agentworkbench.LoopStep;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Message;
import io.agentworkbench.run.RunStatus;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Updates, loops that give their last state, conditional blocks, typed branches and tolerance. */
public class ControlTest extends Behaviour {
  enum Kind {
    REFUND,
    REPLY,
    IGNORE
  }

  sealed interface Ticket permits Complaint, Praise, Noise {}

  record Complaint(String about) implements Ticket {}

  record Praise() implements Ticket {}

  enum Noise implements Ticket {
    SPAM,
    BOUNCE
  }

  private static Ref<Integer> count(Flow flow, Ref<Integer> rounds) {
    return flow.agent("work")
        .prompt("Work.")
        .with("rounds", rounds)
        .zip(rounds, (text, n) -> n + 1);
  }

  private static LoopStep<CommandResult> alwaysRed(Flow flow) {
    return flow.<CommandResult>loop(
            "fix",
            flow.check("tests", "tests", "1"),
            (round, last) -> round.check("tests", "tests", "1"))
        .until(CommandResult::succeeded)
        .maxRounds(2)
        .orLast();
  }

  @Test
  protected void anUpdateRunsOnlyIfItIsNeeded() {
    fake.onAny().answer("done");
    var result =
        run(
            flow -> {
              Ref<Integer> state = flow.update("first", Ref.of(0), n -> n == 0, ControlTest::count);
              return flow.update("second", state, n -> n == 0, ControlTest::count);
            });
    assertThat(result.output()).isEqualTo(json(1));
    assertThat(steps()).containsExactly("first/work");
  }

  @Test
  protected void aRedCheckInsideAnUpdateFailsUnlessItsValueIsJudged() {
    commandsExitWithLastArgument();
    Function<Flow, Ref<Boolean>> verify =
        flow ->
            flow.update(
                "verify",
                Ref.of(false),
                green -> !green,
                (f, state) -> f.check("tests", "tests", "1").map(CommandResult::succeeded));
    assertThat(failures(run(verify::apply))).containsExactly("verify/tests COMMAND");
    assertThat(
            failures(
                run(
                    flow -> {
                      Ref<Boolean> green = verify.apply(flow);
                      return flow.gate("quality").require("green", green);
                    })))
        .containsExactly("quality GATE");
  }

  @Test
  protected void aLoopGivesItsLastStateWhenItsRoundsRunOut() {
    fake.onAny().answer("done");
    var result =
        run(
            flow ->
                Ref.all(
                    List.of(
                        flow.<Integer>loop("short", Ref.of(0), ControlTest::count)
                            .until(n -> n > 9)
                            .maxRounds(2)
                            .orLast(),
                        flow.<Integer>loop("none", Ref.of(0), ControlTest::count)
                            .until(n -> n > 9)
                            .maxRounds(0)
                            .orLast(),
                        flow.<Integer>loop("over", Ref.of(10), ControlTest::count)
                            .until(n -> n > 9)
                            .maxRounds(2)
                            .orLast())));
    assertThat(result.output()).isEqualTo(json(List.of(2, 0, 10)));
    assertThat(steps()).containsExactly("short#1/work", "short#2/work");
  }

  @Test
  protected void aLastStateThatNobodyLooksAtStillBlocks() {
    fake.onAny().answer("done");
    var result =
        run(
            flow ->
                flow.artifact(
                    "last.json",
                    flow.<Integer>loop("short", Ref.of(0), ControlTest::count)
                        .until(n -> n > 9)
                        .maxRounds(1)
                        .orLast()));
    assertThat(failures(result)).containsExactly("short OUT_OF_ROUNDS");
    assertThat(result.failures().getFirst().message()).contains("orLast()");
  }

  @Test
  protected void aCheckThatStaysRedCannotLeaveALoopUnjudged() {
    commandsExitWithLastArgument();
    assertThat(failures(run(ControlTest::alwaysRed))).containsExactly("fix OUT_OF_ROUNDS");

    var judged =
        run(
            flow -> {
              Ref<CommandResult> last = alwaysRed(flow);
              flow.notify("open", last.map(CommandResult::output));
              return flow.gate("quality").require("green", last, CommandResult::succeeded);
            });
    assertThat(failures(judged)).containsExactly("quality GATE");
    assertThat(judged.messages()).hasSize(1);
  }

  @Test
  protected void blockIfJudgesItsValueAndGivesItsReason() {
    commandsExitWithLastArgument();
    fake.onAny().answer("done");
    var result =
        run(
            flow -> {
              flow.blockIf(
                  "unlinted", flow.check("lint", "lint", "0"), lint -> !lint.succeeded(), "No.");
              flow.blockIf(
                  "red",
                  flow.check("tests", "tests", "1"),
                  tests -> !tests.succeeded(),
                  CommandResult::output);
              return flow.agent("ship").prompt("Ship.");
            });
    assertThat(result.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(result.failures()).map(Failure::toString).containsExactly("red: output of tests");
    assertThat(steps()).isEmpty();
  }

  @Test
  protected void aBranchOverAnEnumRunsItsCase() {
    fake.onAny().answer("paid");
    var result =
        run(
            flow ->
                flow.<Kind, String>pipeline(
                    "each",
                    Ref.of(List.of(Kind.values())),
                    (each, kind) ->
                        each.branch("route", kind, Kind.class, String.class)
                            .on(Kind.REFUND, f -> f.agent("pay").prompt("Pay."))
                            .on(Kind.REPLY, f -> Ref.of("replied"))
                            .otherwise(f -> Ref.of("ignored"))));
    assertThat(result.output()).isEqualTo(json(List.of("paid", "replied", "ignored")));
    assertThat(steps()).containsExactly("each[0]/route#REFUND/pay");
  }

  @Test
  protected void aBranchOverASealedTypeGivesItsCaseTheSubtype() {
    List<Ticket> tickets = List.of(new Complaint("delay"), new Praise(), Noise.SPAM, Noise.BOUNCE);
    var result =
        run(
            flow ->
                flow.<Ticket, String>pipeline(
                    "each",
                    Ref.of(tickets),
                    (each, ticket) ->
                        each.<Ticket, String>branch("route", ticket, Ticket.class)
                            .on(Complaint.class, (f, complaint) -> complaint.map(Complaint::about))
                            .on(Praise.class, (f, praise) -> Ref.of("thanks"))
                            .on(Noise.SPAM, f -> Ref.of("spam"))
                            .on(Noise.class, (f, noise) -> noise.map(Noise::name))));
    assertThat(result.output()).isEqualTo(json(List.of("delay", "thanks", "spam", "BOUNCE")));
  }

  @Test
  protected void aRedCheckInACaseFailsUnlessTheBranchsValueIsJudged() {
    commandsExitWithLastArgument();
    var result =
        run(
            flow ->
                flow.branch("route", Ref.of(Kind.REPLY), Kind.class, CommandResult.class)
                    .otherwise(f -> f.check("tests", "tests", "1")));
    assertThat(failures(result)).containsExactly("route#otherwise/tests COMMAND");
  }

  @Test
  protected void stepsWithoutAValueKeepTheirGuards() {
    commandsExitWithLastArgument();
    var result =
        run(
            flow -> {
              flow.runIf("never", Ref.of(false), f -> f.notify("say", "never"));
              flow.runIf("always", Ref.of(true), f -> f.notify("say", "always"));
              flow.group("group", Body.of(f -> f.notify("say", "group")));
              return flow.<String>forEach(
                  "each",
                  items("0", "1"),
                  (each, code) -> each.check("tests", code.map(it -> List.of("tests", it))));
            });
    assertThat(result.messages()).map(Message::text).containsExactly("always", "group");
    assertThat(failures(result)).containsExactly("each[1]/tests COMMAND", "each ITEMS");
  }

  @Test
  protected void aToleratedMessageKeepsARunFromSucceedingOnceOverAResume() {
    var waiting =
        run(
            flow -> {
              flow.tolerate("none", items());
              flow.tolerate("open", items("T1 is not done.", "T2 is not done."));
              return flow.approval("go-on");
            });
    var result = backend.answer(waiting.questions().getFirst(), Reply.approve("ann"));
    assertThat(result.status()).isEqualTo(RunStatus.COMPLETED);
    assertThat(result.succeeded()).isFalse();
    assertThat(failures(result)).containsExactly("open REPORTED*", "open REPORTED*");
    assertThat(result.failures())
        .map(Failure::message)
        .containsExactly("T1 is not done.", "T2 is not done.");
    assertThat(result.unhandledFailures()).isEmpty();
  }

  @Test
  protected void anyNumberOfRefsCanBeCombined() {
    fake.onAny().answer("a");
    Ref<String> c = Ref.of("c");
    Ref<Integer> d = Ref.of(4);
    var result =
        run(
            flow -> {
              Ref<String> a = flow.agent("a").prompt("Say a.");
              Ref<String> b = a.map(text -> "b");
              return Ref.combine(v -> v.get(a) + v.get(b) + v.get(c) + v.get(d), d, c, b, a);
            });
    assertThat(result.output()).isEqualTo(json("abc4"));

    var unlisted = run(flow -> flow.artifact("text", Ref.combine(v -> v.get(c) + v.get(d), c)));
    assertThat(failures(unlisted)).containsExactly("text DEFINITION");
    assertThat(unlisted.failures().getFirst().message()).contains("List that Ref");
  }
}
