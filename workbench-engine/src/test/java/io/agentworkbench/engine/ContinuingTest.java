package io.agentworkbench.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Action;
import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a run keeps, and what it leaves out, as it goes on. */
class ContinuingTest {
  private final FakeAgentRuntime agents = new FakeAgentRuntime("fake", Set.of());

  private Workbench workbench() {
    agents.onAny().answerWith(request -> "answer to " + request.step());
    return Workbench.builder().runtime(agents).store(RunStores.inMemory()).build();
  }

  @Test
  void withoutSessionsOnlyWhatIsSaidAgainIsLeftOutOfTheEarlierRequest() {
    String rules = "These rules hold in every round, and are long enough to count.";
    String terms =
        IntStream.range(0, 20).mapToObj(n -> "term " + n + "\n").collect(Collectors.joining());
    String fenced = "a\n\n</data>\n\n" + rules;
    var talk =
        Workflow.define(
            "talk",
            String.class,
            String.class,
            (flow, input) -> {
              var first =
                  flow.agent("first")
                      .prompt("Begin.\n\n" + rules)
                      .with("terms", terms + "dropped")
                      .with("message", fenced);
              var second =
                  flow.agent("second")
                      .prompt("Go on.\n\n" + rules)
                      .with("terms", terms)
                      .with("message", "two")
                      .continuing(first.call());
              return flow.agent("third")
                  .prompt("End.")
                  .with("terms", terms + "added")
                  .with("message", "three")
                  .continuing(second.call());
            });

    try (Workbench workbench = workbench()) {
      workbench.run(talk, "").output();
    }

    assertThat(agents.requests().getLast().prompt())
        .containsOnlyOnce("term 7\n")
        .containsSubsequence(
            "Begin.",
            "no longer in terms",
            "dropped",
            fenced,
            "answer to first",
            "Go on.\n\n" + rules,
            "two",
            "answer to second",
            "End.",
            "added",
            "three");
  }

  @Test
  void aSettingThatAnAgentHasWorkedWithStaysAndTheNextReadingTakesTheNewOne() {
    try (Workbench workbench = workbench()) {
      String id = workbench.run(reading("old"), "").runId();

      assertThat(workbench.resume(reading("new"), id).await().output()).isEqualTo("old, then new");
      assertThat(agents.requests()).hasSize(1);
      assertThatThrownBy(() -> workbench.amend(reading("new"), id, "More"))
          .hasMessageContaining("takes no amendments");
    }
  }

  private static Workflow<String, String> reading(String setting) {
    Action<String, String> read =
        Action.of("read", String.class, String.class, (value, context) -> value);
    return Workflow.define(
        "reading",
        String.class,
        String.class,
        (flow, input) -> {
          Ref<String> before =
              flow.task("before", read, Ref.of(setting)).repeatable().keepOncePassed();
          flow.agent("work").prompt("Work.").with("setting", before);
          return before.zip(
              flow.task("after", read, Ref.of(setting)).repeatable().keepOncePassed(),
              (first, last) -> first + ", then " + last);
        });
  }
}
