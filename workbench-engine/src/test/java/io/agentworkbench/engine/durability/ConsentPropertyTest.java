package io.agentworkbench.engine.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Action;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Question;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.testing.FakeAgentRuntime;
import io.agentworkbench.testing.internal.ObservedStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;

/** Takes random graphs through random replies, edits, crashes and resumes. */
class ConsentPropertyTest {
  private static final String RUN = "run";

  /** One workflow, of which each edition differs from the last in a few places. */
  private static final class Story {
    final long shape;
    final Random random;
    final Map<Integer, Integer> edits = new HashMap<>();
    final RunStore store = RunStores.inMemory();
    final Map<String, Integer> effects = new ConcurrentHashMap<>();
    final Map<String, Integer> consents = new HashMap<>();

    /** Each approval's latest reply, by the step's path. */
    final Map<String, Boolean> approved = new ConcurrentHashMap<>();

    final List<String> faults = new CopyOnWriteArrayList<>();
    int nodes;

    final Action<List<String>, List<String>> pay =
        Action.of(
            "pay",
            Shape.listOf(String.class),
            Shape.listOf(String.class),
            (in, context) -> {
              effects.merge(context.step().replace("-renamed", ""), 1, Integer::sum);
              requireApproved(context.step());
              return List.of();
            });

    Story(long seed) {
      shape = seed;
      random = new Random(seed + 1);
    }

    /**
     * Ids start with the step's place in its scope, so a path tells which approvals come before it.
     */
    void requireApproved(String step) {
      approved.forEach(
          (approval, given) -> {
            if (!given && approval.compareTo(step) < 0 && !StepPaths.concurrent(approval, step)) {
              faults.add(step + " ran after the refusal of " + approval);
            }
          });
    }

    Workflow<String, String> edition() {
      nodes = 0;
      Random layout = new Random(shape);
      return Workflow.define(
          "story", String.class, String.class, (flow, in) -> lay(flow, layout, 2, in));
    }

    Ref<String> lay(Flow flow, Random layout, int depth, Ref<String> in) {
      Ref<String> value = in;
      for (int place = 0, count = 2 + layout.nextInt(3); place < count; place++) {
        int node = nodes++;
        int edit = edits.getOrDefault(node, 0);
        String id = "s" + place;
        Ref<String> before = value;
        value =
            switch (layout.nextInt(depth > 0 ? 9 : 5)) {
              case 0 -> flow.agent(id).prompt("Edition " + edit).with("in", before);
              case 1, 2 ->
                  flow.task(
                          edit % 3 == 2 ? id + "-renamed" : id,
                          pay,
                          before.map(text -> List.of(text, node + "/" + (edit + 2) / 3)))
                      .map(unused -> "paid");
              case 3, 4 -> flow.approval(id).question("Edition " + edit).map(Reply::by);
              case 5 ->
                  flow.pipeline(
                          id,
                          Ref.of(List.of("x", "y")),
                          (Flow each, Ref<String> item) -> lay(each, layout, depth - 1, item))
                      .map(List::toString);
              case 6 ->
                  flow.loop(
                          id,
                          before,
                          (Flow round, Ref<String> state) -> lay(round, layout, depth - 1, state))
                      .maxRounds(2);
              case 7 ->
                  flow.<String>attempt(id, f -> lay(f, layout, depth - 1, before))
                      .map(outcome -> outcome.value().orElse(""));
              default -> flow.group(id, f -> lay(f, layout, depth - 1, before));
            };
      }
      return value;
    }

    void session(boolean first) {
      long crash =
          random.nextInt(4) == 0
              ? (first ? 1 : store.read(RUN, 0).size()) + 1 + random.nextInt(25)
              : Long.MAX_VALUE;
      FakeAgentRuntime agents = new FakeAgentRuntime();
      agents
          .onAny()
          .answerWith(
              request -> {
                requireApproved(request.step());
                return "text";
              });
      var workflow = edition();
      RunStore fragile =
          new ObservedStore(
              store,
              event -> {
                if (event.sequence() >= crash) {
                  throw new WorkbenchException("crash");
                }
              });
      try (Workbench host =
          Workbench.builder().store(fragile).runtime(agents).register(workflow).build()) {
        List<Question> open = first ? List.of() : host.result(RUN).questions();
        if (first) {
          host.start(workflow, "in", RunOptions.defaults().withId(RUN));
        } else if (random.nextInt(4) == 0) {
          host.resume(RUN);
        } else if (open.isEmpty()) {
          host.recover();
        } else {
          reply(host, open.get(random.nextInt(open.size())));
        }
        host.await(RUN);
      }
    }

    void reply(Workbench host, Question question) {
      boolean yes = random.nextInt(5) > 0;
      if (question.text().startsWith("Edition")) {
        approved.put(question.step(), yes);
      } else if (yes) {
        consents.merge(question.step().replace("-renamed", ""), 1, Integer::sum);
      }
      host.answer(
          RUN, question.id(), yes ? Reply.approve("ann") : Reply.requestChanges("ann", "No."));
    }
  }

  @Property(tries = 120, seed = "1412", shrinking = ShrinkingMode.OFF)
  void nothingRunsAfterARefusalAndNoEffectTwiceWithoutConsent(@ForAll long seed) {
    Story story = new Story(seed);
    for (int turn = 0; turn < 16; turn++) {
      story.session(turn == 0);
      assertThat(story.faults).isEmpty();
      story.effects.forEach(
          (step, times) ->
              assertThat(times)
                  .as(step)
                  .isLessThanOrEqualTo(1 + story.consents.getOrDefault(step, 0)));
      if (story.random.nextInt(3) == 0) {
        story.edits.merge(story.random.nextInt(story.nodes), 1, Integer::sum);
      }
    }
    story.store.delete(RUN);
    Statistics.label("paid again with consent")
        .collect(story.effects.values().stream().anyMatch(times -> times > 1))
        .coverage(cases -> cases.check(true).count(count -> count >= 5));
    Statistics.label("refused")
        .collect(story.approved.containsValue(false))
        .coverage(cases -> cases.check(true).count(count -> count >= 5));
  }
}
