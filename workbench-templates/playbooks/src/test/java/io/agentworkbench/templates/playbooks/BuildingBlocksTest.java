package io.agentworkbench.templates.playbooks;

import static io.agentworkbench.templates.playbooks.Checkout.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.Stage;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuildingBlocksTest {
  private final FakeAgentRuntime agents = new FakeAgentRuntime();
  private final List<String> asked = new CopyOnWriteArrayList<>();
  private final Deque<Reply> replies = new ArrayDeque<>();
  private final WorkbenchBuilder host =
      Workbench.builder()
          .runtime(agents)
          .store(RunStores.inMemory())
          .questions(
              question -> {
                asked.add(question.text());
                return Optional.ofNullable(replies.poll());
              });

  /** The manual's example. */
  static Ref<String> notice(Flow flow, Ref<String> request) {
    Generator form =
        Generator.of("# {{product}}\n\nSupport ends on {{date: When does support end?}}.");
    Reviewer reviewer = Reviewer.of("It names a date.", "It promises nothing.");
    Ref<List<Skill>> style =
        ToolWrapper.of("legal-style")
            .triggeredBy("contract", "licence")
            .load(flow, "style", request);
    Ref<String> text =
        Pipeline.of(String.class)
            .<String>then(
                "fill",
                (steps, input, feedback) -> form.fill(steps, "form", input),
                filled -> Judgement.pass("every blank is filled"),
                Pipeline.Policy.block())
            .<String>then(
                "polish",
                (steps, filled, feedback) ->
                    steps
                        .agent("edit")
                        .prompt("Polish it.")
                        .with("text", filled)
                        .with("feedback", feedback)
                        .skills(style),
                edited -> edited.length() < 200 ? Judgement.pass("") : Judgement.fail("Too long."),
                Pipeline.Policy.retry(1).orAsk())
            .run(flow, "write", request);
    Ref<Reviewer.Report> report = reviewer.review(flow, "review", text);
    flow.gate("fit").judge("checklist", report.map(Reviewer.Report::judgement));
    return text;
  }

  private <O> RunResult<O> run(Shape<O> output, String input, Stage<String, O> body) {
    try (Workbench engine = host.build()) {
      return engine.run(Workflow.define("blocks", Shape.of(String.class), output, body), input);
    }
  }

  private RunResult<String> notice(String request) {
    agents
        .onStep("listen")
        .answer(
            yaml(
                "{facts: [{name: product, value: Kite, quote: Kite}, {name: date, value: 1 May, quote: 1 May}], question: ''}"));
    agents.onStep("edit").answer("Short.");
    agents
        .onStep("review")
        .answer(
            yaml(
                "{points: [{number: 1, checked: true, basis: Read, findings: []}, {number: 2, checked: true, basis: Read, findings: []}]}"));
    return run(Shape.of(String.class), request, BuildingBlocksTest::notice);
  }

  @Test
  void conventionsAreLoadedOnlyWhenTheTaskNeedsThem(@TempDir Path folder) throws IOException {
    host.workspace(folder);
    assertThat(notice("Kite, 1 May, for contractors").output()).isEqualTo("Short.");
    assertThat(notice("Kite, 1 May, 按Contract").failures().toString())
        .contains("'legal-style', which is not installed");

    Path skill = Files.createDirectories(folder.resolve(".agents/skills/legal-style"));
    Files.writeString(
        skill.resolve("SKILL.md"), "---\nname: legal-style\ndescription: Tone.\n---\nSay shall.");
    notice("Kite, 1 May, by contract");
    assertThat(agents.requests("edit"))
        .extracting(it -> it.prompt().contains("Say shall."))
        .containsExactly(false, true);
  }

  @Test
  void aGeneratorAsksForAFactThatTheAgentMadeUp() {
    replies.add(Reply.value("Ada", "On 1\r\n may."));

    assertThat(notice("About Kite").succeeded()).isTrue();

    assertThat(asked).containsExactly("When does support end?");
    assertThat(agents.requests("edit").getFirst().prompt())
        .contains("# Kite\n\nSupport ends on 1 May.");
  }

  @Test
  void aValueIsNeverReadAsABlank() {
    agents.onAny().answer(yaml("{facts: [{name: a, value: '$1 {{a}}', quote: x}], question: ''}"));

    assertThat(
            run(
                    Shape.of(String.class),
                    "x",
                    (flow, input) -> Generator.of("{{a}}/{{ a }}").fill(flow, "form", input))
                .output())
        .isEqualTo("$1 {{a}}/$1 {{a}}");
    assertThatThrownBy(() -> Generator.of("No blank")).hasMessageContaining("{{name}}");
  }

  @Test
  void anInterviewThatLeavesAFactUnknownBlocks() {
    agents
        .onAny()
        .answer(
            yaml(
                "{facts: [{name: who, value: Clerks, quote: clerks}], question: 'How many clerks?'}"));
    replies.addAll(List.of(Reply.value("Ada", "No idea."), Reply.value("Ada", "Still none.")));
    Inversion facts = Inversion.of("who", "Who uses it?").and("load", "How many?").withMaxRounds(2);

    RunResult<?> run =
        run(
            Shape.mapOf(String.class),
            "For clerks",
            (flow, input) -> facts.interview(flow, "facts", input));

    assertThat(run.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(run.failures().getFirst().detail()).contains("Still unknown: load");
    assertThat(asked).containsExactly("How many clerks?", "How many clerks?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {points: [{number: 1, checked: true, basis: Read, findings: []}]}        | NOTHING_FOUND   | PASS
      {points: [{number: 1, checked: false, basis: No file, findings: []}]}    | COULD_NOT_CHECK | UNCHECKED
      {points: [{number: 1, checked: true, basis: " ", findings: []}]}         | COULD_NOT_CHECK | UNCHECKED
      {points: []}                                                             | COULD_NOT_CHECK | UNCHECKED
      Looks good                                                               | COULD_NOT_CHECK | UNCHECKED
      {points: [{number: 1, checked: true, basis: Read, findings: [FINDING]}]} | FOUND           | FAIL
      {points: [{number: 7, checked: true, basis: Read, findings: [FINDING]}]} | COULD_NOT_CHECK | FAIL
      """)
  void aReviewKeepsNothingFoundApartFromCouldNotCheck(
      String answer, Reviewer.Result result, Judgement.Status status) {
    agents
        .onAny()
        .answer(
            yaml(
                answer.replace(
                    "FINDING",
                    "{id: '', severity: P1, file: Notice, line: 1, issue: No date, evidence: Soon, suggestedFix: Add one, reference: ''}")));

    Reviewer.Report report =
        run(
                Shape.of(Reviewer.Report.class),
                "Soon",
                (flow, text) -> Reviewer.of("It names a date.").review(flow, "check", text))
            .output();

    assertThat(report.points().getFirst().result()).isEqualTo(result);
    assertThat(report.judgement().status()).isEqualTo(status);
    assertThat(agents.requests()).allMatch(AgentRequest::readOnly);
  }

  @Test
  void aStageIsRetriedWithItsReasonAndThenLeftToAPerson() {
    agents.onStep("edit").answer("Long. ".repeat(50));
    replies.addAll(List.of(Reply.requestChanges("Ada", "No."), Reply.approve("Ada")));

    assertThat(notice("Kite, 1 May").status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(agents.requests("edit"))
        .extracting(it -> it.prompt().contains("Too long."))
        .containsExactly(false, true);
    assertThat(agents.requests("review")).isEmpty();

    assertThat(notice("Kite, 1 May").output()).startsWith("Long.");
  }

  @Test
  void aStageThatCouldNotBeCheckedStopsThoseAfterIt() {
    Pipeline<String, String> two =
        Pipeline.of(String.class)
            .then(
                "one",
                (flow, input, feedback) -> input,
                value -> Judgement.unchecked("No tool."),
                Pipeline.Policy.block())
            .then(
                "two",
                (flow, input, feedback) -> flow.agent("go").prompt("Go."),
                value -> Judgement.pass(""),
                Pipeline.Policy.block());

    assertThat(
            run(Shape.of(String.class), "x", (flow, input) -> two.run(flow, "stages", input))
                .status())
        .isEqualTo(RunStatus.BLOCKED);
    assertThat(agents.requests()).isEmpty();
  }
}
