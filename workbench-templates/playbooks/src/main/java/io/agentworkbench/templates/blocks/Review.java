package io.agentworkbench.templates.blocks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.AgentStep;
import io.agentworkbench.Answered;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.templates.blocks.internal.Listing;
import io.agentworkbench.templates.internal.text.Texts;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A review of a diff: read-only, in a fresh session, and sent back if it skips a changed file. The
 * reviewer is not shown what the author said. Immutable.
 *
 * @param <T> the reviewer's answer
 */
public final class Review<T extends Reviewed> {
  private final Class<T> answer;
  private final Ref<String> prompt;
  private final Consumer<AgentStep<T>> settings;

  private Review(Class<T> answer, Ref<String> prompt, Consumer<AgentStep<T>> settings) {
    this.answer = answer;
    this.prompt = prompt;
    this.settings = settings;
  }

  /** A review in this role. */
  public static Review<ReviewAnswer> by(String role) {
    return answering(ReviewAnswer.class).configure(agent -> agent.role(role));
  }

  /** A review with a richer answer. Give it a role with {@link #configure}. */
  public static <T extends Reviewed> Review<T> answering(Class<T> answer) {
    return new Review<>(answer, Ref.of(Texts.bundled().prompt("shared/review")), agent -> {});
  }

  /** A copy that is told what the change is meant to do. */
  public Review<T> against(Ref<?> goal) {
    return with("goal", goal);
  }

  /** A copy that is given more labelled data. */
  public Review<T> with(String label, Ref<?> data) {
    return configure(agent -> agent.with(label, data));
  }

  /** A copy with further instructions, such as what to look for above all. */
  public Review<T> focus(String instructions) {
    return prompt(prompt.map(first -> first + "\n\n" + instructions));
  }

  /**
   * A copy with these instructions in place of the bundled ones, which say how to grade findings.
   */
  public Review<T> prompt(String instructions) {
    return prompt(Ref.of(instructions));
  }

  /** The same with computed instructions. */
  public Review<T> prompt(Ref<String> instructions) {
    return new Review<>(answer, instructions, settings);
  }

  /** A copy whose agent step gets further settings, such as a timeout or a rule about families. */
  public Review<T> configure(Consumer<AgentStep<T>> more) {
    return new Review<>(answer, prompt, settings.andThen(more));
  }

  /**
   * Has the diff reviewed. Its findings stop nothing by themselves: put them to a gate. A large
   * diff is split among several calls, whose findings join those of the call that judges the whole.
   */
  public Ref<Answered<T>> run(Flow flow, String id, Ref<Diff> diff) {
    flow.blockIf(
        id + "-size", diff.map(ReviewParts::refusal), Optional::isPresent, Optional::orElseThrow);
    Ref<List<Diff>> parts = diff.map(ReviewParts::of);
    Ref<List<Answered<T>>> others =
        flow.<List<Answered<T>>>when(
                id + "-parts",
                parts.map(all -> all.size() > 1),
                large -> {
                  return large.<Diff, Answered<T>>pipeline(
                      "part",
                      parts.map(all -> all.subList(1, all.size())),
                      (each, part) ->
                          agent(each, id, part)
                              .with(
                                  "scope",
                                  "This is one part of a large change. Report only what is wrong in this part.")
                              .answered());
                })
            .map(answers -> answers.orElse(List.of()));
    Ref<Optional<List<String>>> elsewhere =
        parts.map(
            all ->
                Optional.of(all.stream().skip(1).map(part -> Listing.of(part.paths())).toList())
                    .filter(names -> !names.isEmpty()));
    return agent(flow, id, parts.map(List::getFirst))
        .with("other parts of the change, which others review", elsewhere)
        .answered()
        .zip(others, this::joined);
  }

  private AgentStep<T> agent(Flow flow, String id, Ref<Diff> diff) {
    AgentStep<T> agent =
        flow.agent(id, answer)
            .readOnly()
            .prompt(prompt)
            .with("changed files", diff.map(Diff::paths))
            .with("diff", diff.map(Diff::patch))
            .critic(Critic.<T, Diff>judge(diff, Reviewed::coverage))
            .critic(
                Critic.<T>check(
                    "A P0 or P1 needs evidence: the input or scenario that fails, and what it gives. Without one it is a P2.",
                    it ->
                        it.blockers().stream().noneMatch(finding -> finding.evidence().isBlank())));
    settings.accept(agent);
    return agent;
  }

  private Answered<T> joined(Answered<T> first, List<Answered<T>> others) {
    if (others.isEmpty()) {
      return first;
    }
    List<Answered<T>> all = Stream.concat(Stream.of(first), others.stream()).toList();
    ObjectNode whole = Shape.toJson(first.value()).deepCopy();
    whole.set(
        "filesReviewed",
        Shape.toJson(
            all.stream()
                .flatMap(part -> part.value().filesReviewed().stream())
                .distinct()
                .toList()));
    whole.set(
        "findings",
        Shape.toJson(all.stream().flatMap(part -> part.value().findings().stream()).toList()));
    return new Answered<>(
        Shape.of(answer).fromJson(whole),
        first.call(),
        all.stream().flatMap(part -> part.attempts().stream()).toList());
  }
}
