package io.agentworkbench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Cases, critics, roles and constants that cannot be right are refused at definition. */
class MistakesTest {
  enum Kind {
    REFUND,
    REPLY,
    IGNORE
  }

  sealed interface Ticket permits Complaint, Other {}

  record Complaint() implements Ticket {}

  sealed interface Other extends Ticket permits Praise, Noise {}

  record Praise() implements Other {}

  enum Noise implements Other {
    SPAM,
    BOUNCE
  }

  record Wrapped(Ref<String> text) {}

  private static List<String> problems(Consumer<Flow> steps) {
    return catchThrowableOfType(
            DefinitionException.class,
            () ->
                Workflow.define(
                    "test", String.class, Done.class, (flow, input) -> Body.of(steps).define(flow)))
        .problems()
        .stream()
        .map(problem -> problem.step() + ": " + problem.message())
        .toList();
  }

  @Test
  void missingCasesAreNamed() {
    assertThat(
            problems(
                flow -> {
                  flow.branch("kind", Ref.of(Kind.REFUND), Kind.class, Done.class)
                      .on(Kind.REFUND, f -> Ref.done());
                  flow.branch("ticket", Ref.of(Noise.SPAM), Ticket.class, Done.class)
                      .on(Complaint.class, (f, it) -> Ref.done())
                      .on(Noise.SPAM, f -> Ref.done());
                }))
        .satisfiesExactly(
            kind -> assertThat(kind).startsWith("kind: there is no case for REPLY, IGNORE."),
            ticket ->
                assertThat(ticket).startsWith("ticket: there is no case for Praise, BOUNCE."));
  }

  @Test
  void aCaseThatCanNeverRunIsRefused() {
    assertThat(
            problems(
                flow ->
                    flow.branch("ticket", Ref.of(Noise.SPAM), Ticket.class, Done.class)
                        .on(Other.class, (f, it) -> Ref.done())
                        .on(Praise.class, (f, it) -> Ref.done())
                        .on(new Complaint(), f -> Ref.done())
                        .otherwise(f -> Ref.done())
                        .otherwise(f -> Ref.done())))
        .satisfiesExactly(
            hidden -> assertThat(hidden).contains("'Praise' can never run"),
            value -> assertThat(value).contains("no constant of an enum"),
            twice -> assertThat(twice).contains("'otherwise' is given twice"));
  }

  @Test
  void aCriticNeedsAStepThatCanBeRepeated() {
    assertThat(
            problems(
                flow -> {
                  flow.command("deploy", "deploy").critic(Critic.agent("Good."));
                  flow.task("pay", Ref.of(1), (in, context) -> {}).critic(Critic.agent("Good."));
                  flow.check("tests", "tests").critic(Critic.agent("Good."));
                }))
        .hasSize(2)
        .allMatch(problem -> problem.contains("Add .repeatable()"));
  }

  @Test
  void aRefInsideAConstantIsRefused() {
    Ref<String> text = Ref.of("text");
    assertThat(
            problems(
                flow ->
                    flow.agent("work")
                        .prompt("Work.")
                        .with("list", List.of(text))
                        .with("map", Map.of("a", Optional.of(text)))
                        .with("record", new Wrapped(text))))
        .hasSize(3)
        .allMatch(problem -> problem.contains("has a Ref inside"));
  }

  @Test
  void aComputedRoleNeedsDistinctChoices() {
    assertThat(problems(flow -> flow.agent("work").prompt("Work.").role(Ref.of("a"), "a", "a")))
        .singleElement()
        .asString()
        .contains("a name of its own");
  }

  @Test
  void aProblemInAShorthandPointsAtTheUsersLine() {
    var refused =
        catchThrowableOfType(
            DefinitionException.class,
            () ->
                Workflow.define(
                    "test",
                    String.class,
                    String.class,
                    (flow, input) -> {
                      flow.blockIf("", input, String::isEmpty, "Empty.");
                      flow.task(" ", input, (in, context) -> {});
                      return flow.update(
                          "  ", input, String::isEmpty, (f, state) -> f.agent("silent"));
                    }));
    assertThat(refused.problems())
        .hasSize(4)
        .allMatch(problem -> problem.source().startsWith("MistakesTest.java:"));
  }
}
