package io.agentworkbench.engine.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Action;
import io.agentworkbench.Body;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Critic;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.Done;
import io.agentworkbench.Flow;
import io.agentworkbench.Outcome;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Stage;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Reading a bad result is not handling it. */
public class GuardTest extends Behaviour {
  private final List<String> paid = new CopyOnWriteArrayList<>();
  private final Action<String, Boolean> pay =
      Action.of("pay", String.class, Boolean.class, (to, context) -> paid.add(to));

  private RunResult<JsonNode> refused(Body<?> body) {
    fake.onAny().answer("done");
    return backend(run(body), Reply.requestChanges("ann", "No: this is fraud."));
  }

  private RunResult<JsonNode> backend(RunResult<JsonNode> waiting, Reply reply) {
    return backend.answer(waiting.questions().getFirst(), reply);
  }

  @Test
  protected void aRefusalBlocksWhateverReadsTheReply() {
    var result =
        refused(
            flow -> {
              Ref<Reply> reply = flow.approval("manager");
              flow.when(
                  "noted",
                  reply.map(given -> given.by().isEmpty()),
                  f -> f.agent("note").prompt("Note it."));
              return flow.task("pay", pay, reply.map(Reply::by));
            });
    assertThat(result.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(failures(result)).containsExactly("manager NOT_APPROVED");
    assertThat(paid).isEmpty();
  }

  @Test
  protected void aStepThatMayBeRefusedGivesItsReply() {
    var result =
        refused(
            flow ->
                flow.branch(
                    "decided",
                    flow.approval("manager").mayRefuse().map(Reply::approved),
                    yes -> yes.task("pay", pay, Ref.of("bob")),
                    no -> Ref.of(false)));
    assertThat(result.output()).isEqualTo(json(false));
    assertThat(paid).isEmpty();
  }

  @Test
  protected void aRefusalThatIsOnlyPostedStillBlocks() {
    var result =
        refused(
            flow -> {
              flow.notify("tell", flow.approval("manager").mayRefuse().map(Reply::text));
              return flow.task("pay", pay, Ref.of("bob"));
            });
    assertThat(failures(result)).containsExactly("manager NOT_APPROVED");
  }

  @Test
  protected void aFailedCommandThatIsOnlyPassedOnFailsItsStep() {
    commandsExitWithLastArgument();
    List<Stage<String, Object>> readers =
        List.of(
            (flow, text) -> flow.agent("next").prompt("Go on.").with("log", text),
            (flow, text) -> flow.artifact("log.txt", text),
            (flow, text) -> flow.task("pay", pay, text),
            (flow, text) -> flow.command("next", text.map(word -> List.of(word, "0"))),
            (flow, text) -> flow.approval("look").showing(text),
            (flow, text) ->
                flow.pipeline(
                    "lines",
                    text.map(List::of),
                    (each, line) -> each.when("some", line.map(String::isEmpty), f -> line)),
            (flow, text) ->
                flow.call(
                    "child",
                    Workflow.define(
                        "child", String.class, Boolean.class, (f, in) -> f.task("pay", pay, in)),
                    text),
            (flow, text) -> {
              flow.notify("tell", text);
              return Ref.of(true);
            },
            (flow, text) -> text);
    for (var reader : readers) {
      var result =
          run(
              flow ->
                  reader.define(
                      flow, flow.command("build", "make", "2").map(CommandResult::output)));
      assertThat(failures(result)).containsExactly("build COMMAND");
    }
    assertThat(paid).isEmpty();
    assertThat(steps()).isEmpty();
  }

  @Test
  protected void aFailedCommandIsAValueWhereSomethingJudgesIt() {
    commandsExitWithLastArgument();
    var judge =
        Workflow.define(
            "judge",
            CommandResult.class,
            Object.class,
            (f, in) ->
                f.when("red", in.map(r -> !r.succeeded()), g -> Ref.of(1))
                    .map(Optional::isPresent));
    List<Body<Object>> judges =
        List.of(
            flow ->
                flow.branch(
                    "green",
                    flow.check("tests", "make", "2").map(CommandResult::succeeded),
                    f -> Ref.of(1),
                    f -> Ref.of(2)),
            flow ->
                flow.loop(
                        "fix",
                        flow.check("tests", "make", "2"),
                        (round, last) -> round.check("tests", "make", "0"))
                    .until(CommandResult::succeeded)
                    .maxRounds(1),
            flow ->
                flow.<CommandResult>loop(
                        "fix",
                        flow.check("tests", "make", "2"),
                        (round, last) -> {
                          round.when("red", last.map(r -> !r.succeeded()), f -> Ref.of(1));
                          return round.check("tests", "make", "0");
                        })
                    .maxRounds(2),
            flow -> flow.call("child", judge, flow.check("tests", "make", "2")),
            flow -> flow.command("grep", "grep", "1").mayFail().map(CommandResult::output));
    for (var body : judges) {
      assertThat(run(body).succeeded()).isTrue();
    }
  }

  @Test
  protected void anAttemptWhoseCommandFailedHasNotSucceeded() {
    commandsExitWithLastArgument();
    var result =
        run(
            flow -> {
              var tried =
                  flow.<CommandResult>attempt("try", f -> f.command("deploy", "deploy", "1"));
              return flow.gate("deployed").require("it worked", tried, Outcome::succeeded);
            });
    assertThat(failures(result)).containsExactlyInAnyOrder("deployed GATE", "try/deploy COMMAND*");
  }

  @Test
  protected void aRefJoinedIntoATextIsADefinitionError() {
    List<Stage<String, Object>> mistakes =
        List.of(
            (flow, in) -> flow.agent("a").prompt("Fix " + in),
            (flow, in) ->
                flow.agent("a")
                    .prompt("Fix it.")
                    .critic(Critic.agent("It is about %s".formatted(in))),
            (flow, in) -> flow.command("a", "git", "checkout", "origin/" + in),
            (flow, in) -> flow.ask("a", "Is " + in + " right?"));
    for (var mistake : mistakes) {
      assertThatThrownBy(() -> Workflow.define("w", String.class, Object.class, mistake))
          .isInstanceOf(DefinitionException.class)
          .hasMessageContainingAll("step 'a'", "GuardTest.java", "a Ref is joined into a text");
    }
    Ref<String> other = Ref.of("x");
    assertThat(failures(run(flow -> flow.agent("a").prompt(other.map(text -> text + other)))))
        .containsExactly("a DEFINITION");
    assertThat(steps()).isEmpty();
  }

  @Test
  protected void aCriticIsAskedAgainForAVerdictThatCannotBeRead() {
    fake.on(AgentRequest::forCritic)
        .answer("Looks good to me!")
        .answer(Map.of("pass", true, "reason", "Fine."));
    fake.onAny().answer("draft");
    var result =
        run(flow -> flow.agent("write").prompt("Write.").critic(Critic.agent("It is good.")));
    assertThat(result.output()).isEqualTo(json("draft"));
    assertThat(fake.requests()).map(AgentRequest::forCritic).containsExactly(false, true, true);
  }

  private static void judge(Flow flow, Ref<CommandResult> tests) {
    flow.runIf("red", tests.map(result -> !result.succeeded()), f -> f.notify("tell", "Red."));
  }

  /** Ways in which a red check comes to a judge that runs only if it is {@code reached}. */
  private static List<Consumer<Flow>> judgedOnlyIf(boolean reached) {
    BiConsumer<Flow, Ref<CommandResult>> perhaps =
        (flow, tests) -> flow.runIf("perhaps", Ref.of(reached), f -> judge(f, tests));
    Function<Flow, Ref<CommandResult>> red = flow -> flow.check("tests", "make", "2");
    Workflow<CommandResult, Done> callee =
        Workflow.define(
            "callee",
            CommandResult.class,
            Done.class,
            (flow, tests) -> {
              perhaps.accept(flow, tests);
              return Ref.done();
            });
    return List.of(
        flow -> perhaps.accept(flow, red.apply(flow)),
        flow -> perhaps.accept(flow, flow.group("inner", red::apply)),
        flow -> perhaps.accept(flow, flow.parallel("both").fork("one", red::apply)),
        flow -> flow.call("child", callee, red.apply(flow)),
        flow -> {
          Ref<CommandResult> tests = red.apply(flow);
          flow.forEach("each", reached ? items("a") : items(), (f, item) -> judge(f, tests));
        },
        flow ->
            perhaps.accept(
                flow,
                flow.<CommandResult>loop("fix", red.apply(flow), (f, last) -> red.apply(f))
                    .until(CommandResult::succeeded)
                    .maxRounds(1)
                    .orLast()));
  }

  @Test
  protected void aBadResultWhoseJudgeIsNotReachedIsNoSuccess() {
    commandsExitWithLastArgument();
    for (Consumer<Flow> steps : judgedOnlyIf(false)) {
      var result = run(Body.of(steps));
      assertThat(result.status()).isEqualTo(RunStatus.COMPLETED);
      assertThat(failures(result)).anyMatch(failure -> failure.endsWith("tests COMMAND*"));
    }
    for (Consumer<Flow> steps : judgedOnlyIf(true)) {
      assertThat(failures(run(Body.of(steps)))).isEmpty();
    }
  }

  @Test
  protected void aDecisionByWhatAFailedCommandPrintedLeadsToNoEffect() {
    commandsExitWithLastArgument();
    Predicate<CommandResult> refunded = result -> result.stdout().contains("refunded");
    List<BiConsumer<Flow, Ref<CommandResult>>> decisions =
        List.of(
            (flow, lookup) -> flow.blockIf("twice", lookup, refunded, "Refunded already."),
            (flow, lookup) -> flow.gate("once").require("open", lookup, refunded.negate()),
            (flow, lookup) ->
                flow.runIf(
                    "open",
                    lookup.map(refunded.negate()::test),
                    f -> f.task("pay", pay, Ref.of("bob"))),
            (flow, lookup) ->
                flow.blockIf(
                    "twice",
                    flow.<String>group("text", f -> lookup.map(CommandResult::output)),
                    String::isEmpty,
                    "Empty."),
            (flow, lookup) ->
                flow.<CommandResult>loop("poll", lookup, (f, last) -> last)
                    .until(refunded.negate())
                    .maxRounds(1),
            (flow, lookup) ->
                flow.parallel("both")
                    .fork(
                        "one",
                        Body.of(f -> f.blockIf("twice", lookup, refunded, "Refunded already."))));
    for (var decision : decisions) {
      for (boolean pays : List.of(true, false)) {
        var result =
            run(
                flow -> {
                  decision.accept(flow, flow.command("lookup", "lookup", "2"));
                  return pays ? flow.task("pay", pay, Ref.of("bob")) : Ref.done();
                });
        assertThat(result.status()).isEqualTo(RunStatus.FAILED);
        assertThat(failures(result)).containsExactly("lookup COMMAND");
      }
    }
    assertThat(paid).isEmpty();
  }

  @Test
  protected void theOutputMayBeReadWhereTheOutcomeIsToo() {
    commandsExitWithLastArgument();
    var result =
        run(
            flow -> {
              Ref<CommandResult> tests = flow.check("tests", "make", "2");
              flow.blockIf(
                  "full", tests, it -> it.output().contains("No space"), "The disk is full.");
              Ref<Boolean> green = flow.group("read", f -> tests.map(CommandResult::succeeded));
              flow.runIf("red", green.map(it -> !it), f -> f.task("pay", pay, Ref.of("fixer")));
              Ref<CommandResult> lint = flow.check("lint", "make", "2");
              flow.runIf(
                  "due",
                  lint.zip(green, (it, ok) -> !it.succeeded() || !ok),
                  f -> f.task("pay", pay, Ref.of("linter")));
              return flow.command("grep", "grep", "1").mayFail().map(it -> it.output().isEmpty());
            });
    assertThat(failures(result)).isEmpty();
    assertThat(paid).containsExactly("fixer", "linter");
  }

  @Test
  protected void aBranchThatLooksPastARedCheckSettlesItOnlyByAGreenOne() {
    builder.commands(
        (arguments, folder, context) ->
            new CommandResult(arguments, context.step().endsWith("again") ? 0 : 2, ""));
    var result =
        run(
            flow -> {
              for (String id : List.of("ignored", "mended")) {
                var state = flow.check(id, "make", id).zip(Ref.of(true), Map::entry);
                flow.runIf(
                    "after-" + id,
                    state.map(Map.Entry::getValue),
                    f -> f.check("again", "make", "mended").mayFail());
              }
              return Ref.of("done");
            });
    assertThat(failures(result)).containsExactly("ignored COMMAND*");
  }

  @Test
  protected void aGateThatLooksPastARedCheckGivesNoSuccess() {
    commandsExitWithLastArgument();
    var result =
        run(
            flow -> {
              var state = flow.check("tests", "make", "2").zip(Ref.of(true), Map::entry);
              return flow.gate("quality").require("reviewed", state, Map.Entry::getValue);
            });
    assertThat(failures(result)).containsExactly("tests COMMAND*");
  }

  @Test
  protected void anUnfinishedLoopThatIsOnlyReturnedIsNoSuccess() {
    Stage<String, String> polish =
        (flow, text) ->
            flow.<String>loop("polish", text, (f, last) -> last)
                .until(String::isEmpty)
                .maxRounds(1)
                .orLast();
    var child = Workflow.define("child", String.class, String.class, polish);
    assertThat(failures(run(flow -> polish.define(flow, Ref.of("draft")))))
        .containsExactly("polish OUT_OF_ROUNDS*");
    assertThat(failures(run(flow -> flow.call("child", child, Ref.of("draft")))))
        .containsExactly("child/polish OUT_OF_ROUNDS*");
    assertThat(
            failures(
                run(flow -> flow.task("pay", pay, flow.call("child", child, Ref.of("draft"))))))
        .isEmpty();
  }

  @Test
  protected void anAttemptThatDecidedByAFailedCommandsOutputHasFailedAndTheRunGoesOn() {
    commandsExitWithLastArgument();
    var result =
        run(
            flow -> {
              var tried =
                  flow.attempt(
                      "try",
                      Body.of(
                          f ->
                              f.blockIf(
                                  "empty",
                                  f.command("lookup", "lookup", "2"),
                                  it -> it.output().isEmpty(),
                                  "Empty.")));
              return flow.task("pay", pay, tried.map(it -> it.succeeded() ? "bob" : "nobody"));
            });
    assertThat(failures(result)).containsExactly("try/lookup COMMAND*");
    assertThat(paid).containsExactly("nobody");
  }
}
