package io.agentworkbench.engine.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Action;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an edited definition does to work that is finished. */
class DeployTest extends Sessions {
  record Receipt(String number) {}

  private final List<String> keys = new CopyOnWriteArrayList<>();
  private final Action<String, Integer> pay =
      Action.of(
          "pay",
          String.class,
          Integer.class,
          (order, context) -> {
            keys.add(context.idempotencyKey());
            return keys.size();
          });

  private Workflow<String, String> refund(String prompt, Consumer<Flow> payment) {
    return workflow(
        flow -> {
          flow.agent("summary").prompt(prompt);
          payment.accept(flow);
          flow.approval("settled");
          return Ref.of("done");
        });
  }

  private Workflow<String, String> refund(String prompt, String order) {
    return refund(prompt, flow -> flow.task("pay", pay, Ref.of(order)));
  }

  private RunResult<?> recover(Workflow<String, String> workflow) {
    try (Workbench workbench = builder().register(workflow).build()) {
      workbench.recover();
      return workbench.await(RUN);
    }
  }

  @Test
  void aReplyRepeatsNothingThatAnEditTouches() {
    run(refund("Sumarise.", "A"));
    var deployed = refund("Summarise.", "B");
    var result = approve(deployed);
    assertThat(result.succeeded()).isTrue();
    assertThat(result.spend().calls()).isEqualTo(1);
    assertThat(keys).hasSize(1);
    assertThat(
            this.<List<String>>session(
                host -> host.previewResume(deployed, RUN, ResumeOptions.defaults())))
        .isEmpty();
  }

  @Test
  void aRunWhoseRecordsCannotBeKeptRestsAndSaysWhy() {
    var original = refund("Sum.", "A");
    run(original);
    var other = Action.of("pay", String.class, Receipt.class, (order, context) -> new Receipt("x"));
    List<Consumer<Flow>> edits =
        List.of(
            flow -> flow.task("refund", pay, Ref.of("A")),
            flow -> flow.task("pay", other, Ref.of("A")),
            flow -> {
              flow.agent("new").prompt("New.");
              flow.task("pay", pay, Ref.of("A"));
            });
    approve(refund("Sum.", edits.getFirst()));
    for (var edit : edits) {
      var rests = recover(refund("Sum.", edit));
      assertThat(rests.status()).isEqualTo(RunStatus.WAITING);
      assertThat(rests.failures())
          .singleElement()
          .asString()
          .contains("cannot use the work of pay");
    }
    assertThat(recover(original.withVersion("2")).failures())
        .singleElement()
        .asString()
        .contains("version 1", "not registered");
    assertThat(recover(original).succeeded()).isTrue();
    assertThat(keys).hasSize(1);
  }

  @Test
  void anApprovalIsNotKeptForWhatThePersonDidNotSee() {
    Function<Integer, Workflow<String, String>> amount =
        cents -> refund("Sum.", flow -> flow.approval("manager").showing(Ref.of(cents)));
    run(amount.apply(42));
    approve(amount.apply(42));
    assertThat(approve(amount.apply(4200)).failures())
        .singleElement()
        .asString()
        .contains("manager");
  }

  @Test
  void anInterruptedTaskKeepsItsKeyThroughADeploy() throws IOException {
    run(refund("Sum.", flow -> flow.task("pay", pay, Ref.of("A")).repeatable()));
    crashDuring("pay");
    assertThat(
            recover(refund("Sum.", flow -> flow.task("paid", pay, Ref.of("A")).repeatable()))
                .status())
        .isEqualTo(RunStatus.SUSPENDED);
    recover(
        refund("Sum!", flow -> flow.task("pay", pay.withVersion("2"), Ref.of("A")).repeatable()));
    assertThat(keys).hasSize(2).containsOnly(keys.getFirst());
  }

  @Test
  void aResumeAsksBeforeItPaysAgain() {
    run(refund("Sumarise.", "A"));
    var edited = refund("Summarise.", "A");
    var asks = resume(edited);
    assertThat(asks.spend().calls()).isEqualTo(2);
    assertThat(asks.questions())
        .singleElement()
        .extracting(Question::text)
        .asString()
        .contains("'pay' has already run");
    assertThat(keys).hasSize(1);
    assertThat(approve(edited).questions()).map(Question::step).containsExactly("settled");
    assertThat(keys).hasSize(2);
  }

  @Test
  void aRefusedRepeatKeepsAnUnchangedResultAndBlocksAChangedOne() {
    run(refund("Sumarise.", "A"));
    resume(refund("Summarise.", "A"));
    assertThat(reply(refund("Summarise.", "A"), Reply.requestChanges("ann", "No.")).questions())
        .map(Question::step)
        .containsExactly("settled");
    resume(refund("Summarise.", "B"));
    assertThat(reply(refund("Summarise.", "B"), Reply.requestChanges("ann", "No.")).status())
        .isEqualTo(RunStatus.BLOCKED);
    assertThat(keys).hasSize(1);
    resume(refund("Summarise.", "B"));
    approve(refund("Summarise.", "B"));
    assertThat(keys).hasSize(2);
  }

  @Test
  void aRenamedTaskIsRecognisedByItsRequest() {
    run(refund("Sum.", "A"));
    var asks = resume(refund("Sum.", flow -> flow.task("refund", pay, Ref.of("A"))));
    assertThat(asks.questions())
        .singleElement()
        .extracting(Question::text)
        .asString()
        .contains("as the step 'pay'");
    assertThat(keys).hasSize(1);
  }

  @Test
  void fromIsConsentForWhatFollowsItAndNothingElse() {
    run(refund("Sum.", "A"));
    resume(refund("Sum.", "A"), ResumeOptions.defaults().from("summary"));
    assertThat(keys).hasSize(2);
    assertThat(resume(refund("Sum!", "A"), ResumeOptions.defaults().from("settled")).questions())
        .map(Question::step)
        .containsExactly("pay");
    assertThat(keys).hasSize(2);
  }

  private Workflow<String, String> inline(String id, String order) {
    return refund(
        "Sum.",
        flow -> {
          flow.task(id, Ref.of(order), (it, context) -> keys.add(it));
          flow.task("after-" + id, Ref.of(order), (it, context) -> {}).repeatable();
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"A", "A, corrected"})
  void aRenamedInlineTaskIsNotRepeatedUnasked(String order) {
    run(inline("pay", "A"));

    var asks = resume(inline("refund", order));

    assertThat(keys).containsExactly("A");
    assertThat(asks.questions())
        .singleElement()
        .extracting(Question::text)
        .asString()
        .contains("'pay'");
    assertThat(approve(inline("refund", order)).questions())
        .map(Question::step)
        .containsExactly("settled");
    assertThat(keys).containsExactly("A", order);
  }

  @ParameterizedTest
  @ValueSource(strings = {"A", "A, corrected"})
  void anInlineTaskThatIsRenamedAndMovedIsNotRepeatedUnasked(String order) {
    run(inline("pay", "A"));
    var moved =
        refund(
            "Sum.",
            flow ->
                flow.when(
                    "due",
                    Ref.of(true),
                    due ->
                        due.task(
                            "refund",
                            Ref.of(order),
                            Boolean.class,
                            (it, context) -> keys.add(it))));

    assertThat(resume(moved).questions())
        .singleElement()
        .extracting(Question::text)
        .asString()
        .contains("'pay'");
    assertThat(keys).containsExactly("A");
    assertThat(approve(moved).questions()).map(Question::step).containsExactly("settled");
    assertThat(keys).containsExactly("A", order);
  }

  @Test
  void onlyTheStepsThatMayBeARenamedOneAreAskedAbout() {
    Function<List<String>, Workflow<String, String>> steps =
        ids ->
            workflow(
                flow -> {
                  ids.forEach(id -> flow.task(id, Ref.of(id), (it, context) -> keys.add(it)));
                  flow.approval("settled");
                  flow.task("thank", Ref.of("thank"), (it, context) -> keys.add(it));
                  return Ref.of("done");
                });
    run(steps.apply(List.of("pay", "ship")));
    resume(steps.apply(List.of("pay", "ship", "log")));
    assertThat(keys).containsExactly("pay", "ship", "log");

    var edited = steps.apply(List.of("pay", "pack", "send", "log"));
    assertThat(resume(edited).questions()).map(Question::step).containsExactly("pack");
    assertThat(approve(edited).questions()).map(Question::step).containsExactly("send");
    assertThat(approve(edited).questions()).map(Question::step).containsExactly("log");
    assertThat(approve(edited).questions()).map(Question::step).containsExactly("settled");
    assertThat(approve(edited).succeeded()).isTrue();
    assertThat(keys).containsExactly("pay", "ship", "log", "pack", "send", "log", "thank");
  }

  private Workflow<String, String> payAll(String... orders) {
    return refund(
        "Sum.",
        flow ->
            flow.forEach(
                "orders",
                Ref.of(List.of(orders)),
                (each, order) -> each.task("pay", order, (it, context) -> keys.add(it))));
  }

  @Test
  void aDeployThatMovesItemsWithoutKeysNeitherRepeatsNorSkipsOne() {
    run(payAll("A", "B"));

    var rests = approve(payAll("C", "A", "B"));

    assertThat(keys).containsExactlyInAnyOrder("A", "B");
    assertThat(rests.failures())
        .singleElement()
        .asString()
        .contains("orders[0]/pay", "orders[1]/pay");
    assertThat(recover(payAll("A", "B", "C")).status()).isNotEqualTo(RunStatus.FAILED);
    assertThat(keys).containsExactlyInAnyOrder("A", "B", "C");
  }

  @Test
  void consentForOneItemIsNoneForTheItemThatItHasDisplaced() {
    run(payAll("A"));
    var edited = payAll("C", "A");
    Question first =
        resume(edited).questions().stream()
            .filter(question -> question.step().equals("orders[0]/pay"))
            .findFirst()
            .orElseThrow();

    try (Workbench workbench = builder().register(edited).build()) {
      workbench.answer(RUN, first.id(), Reply.approve("ann"));
      workbench.await(RUN);
    }

    assertThat(resume(edited).questions()).map(Question::step).containsExactly("orders[1]/pay");
    assertThat(keys).containsExactly("A", "C");
    assertThat(approve(edited).questions()).map(Question::step).containsExactly("settled");
  }

  @Test
  void aResumeRetriesAFailedCommandAndNotOnlyItsCritic() {
    var workflow =
        workflow(
            flow ->
                flow.check("build", "make")
                    .critic(Critic.command("lint"))
                    .map(CommandResult::output));
    WorkbenchBuilder host =
        builder()
            .commands(
                (arguments, folder, context) -> {
                  keys.add(arguments.getFirst());
                  return new CommandResult(arguments, keys.size() == 1 ? 1 : 0, "");
                });
    try (Workbench workbench = host.build()) {
      assertThat(workbench.run(workflow, "", NAMED).status()).isEqualTo(RunStatus.FAILED);
      assertThat(workbench.resume(workflow, RUN).await().succeeded()).isTrue();
    }
    assertThat(keys).containsExactly("make", "lint", "make", "lint");
  }
}
