package io.agentworkbench.templates.blocks;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Answered;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.templates.blocks.internal.Disputes;
import io.agentworkbench.templates.internal.text.Texts;
import io.agentworkbench.workspace.ChangeDescription;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Has a change written, checked and reviewed, and sends it back to its author while a check is red
 * or a finding blocks it. Immutable.
 */
public final class Repair {

  private final Change change;
  private final Review<ReviewAnswer> review;
  private final int maxRounds;
  private final String fixPrompt;
  private final Ref<ChangeDescription> description;
  private final Stage<Inspection, Inspection> trial;

  private Repair(
      Change change,
      Review<ReviewAnswer> review,
      int maxRounds,
      String fixPrompt,
      Ref<ChangeDescription> description,
      Stage<Inspection, Inspection> trial) {
    this.trial = trial;
    this.description = description;
    this.change = change;
    this.review = review;
    this.maxRounds = maxRounds;
    this.fixPrompt = fixPrompt;
  }

  /** The loop for this change, with this review. */
  public static Repair of(Change change, Review<ReviewAnswer> review) {
    return new Repair(
        change,
        review,
        2,
        Texts.bundled().prompt("goal/fix"),
        Ref.of(ChangeDescription.NONE),
        (flow, found) -> found);
  }

  /** A copy that sends the change back this often at most; twice by default. */
  public Repair maxRounds(int rounds) {
    if (rounds < 0) {
      throw new WorkbenchException("The rounds cannot be negative: " + rounds + ".");
    }
    return new Repair(change, review, rounds, fixPrompt, description, trial);
  }

  /** A copy with other instructions for mending the findings. */
  public Repair fixPrompt(String instructions) {
    return new Repair(change, review, maxRounds, instructions, description, trial);
  }

  /** A copy that says this in a commit or a pull request. */
  public Repair describing(Ref<ChangeDescription> words) {
    return new Repair(change, review, maxRounds, fixPrompt, words, trial);
  }

  /**
   * A copy that also has each version tried whose checks and review are clean. A failed item goes
   * back to the author, and one that is not verified blocks the run.
   */
  public Repair accepting(Acceptance stage, Ref<Checklist> checklist) {
    return new Repair(
        change,
        review,
        maxRounds,
        fixPrompt,
        description,
        (flow, found) -> Inspection.tried(flow, found, stage, checklist));
  }

  /**
   * A copy that keeps an earlier trial true: the items that passed there, if any, are {@linkplain
   * #accepting tried} on each version. Their report is in a folder of its own.
   */
  public Repair upholding(Acceptance stage, Ref<Optional<AcceptanceReport>> earlier) {
    Ref<Checklist> passed =
        earlier.map(
            report ->
                new Checklist(
                    report.stream()
                        .flatMap(it -> it.results().stream())
                        .filter(it -> it.status() == AcceptanceReport.Status.PASSED)
                        .map(AcceptanceReport.Result::item)
                        .toList()));
    return new Repair(
        change,
        review,
        maxRounds,
        fixPrompt,
        description,
        (flow, found) ->
            flow.<Inspection>when(
                    "tried-before",
                    passed.map(it -> !it.items().isEmpty()),
                    again ->
                        Inspection.tried(again, Acceptance.NAME + "-again", found, stage, passed))
                .zip(found, Optional::orElse));
  }

  /**
   * Lays out the agent steps "work", "review" and "fix", and the gate "reviewed". The run is
   * blocked unless there is a change whose checks are green and whose review is clean.
   *
   * @param prompt the author's instructions
   * @param author gives the author its role and data, in each round
   */
  public Ref<Inspection> run(Flow flow, String prompt, Consumer<AgentStep<?>> author) {
    Ref<List<String>> excused =
        RedBaseline.settle(
            flow, change.baseline(), agent -> author.accept(agent.with("the task", prompt)));
    Usual policy = new Usual(change.excusing(excused), author);
    Ref<Progress> written =
        policy
            .write(flow, "work", prompt, agent -> {})
            .map(call -> new Progress(call, Optional.empty()));
    return verify(flow, written, policy);
  }

  /**
   * A copy for which the failures that the user excused on the way to this inspection stay excused.
   */
  public Repair after(Ref<Inspection> accepted) {
    return new Repair(
        change.excusing(accepted.map(it -> it.evidence().tests().stillRed())),
        review,
        maxRounds,
        fixPrompt,
        accepted.map(Inspection::description),
        trial);
  }

  /**
   * Delivers the accepted change, as {@link Deliver} says. A merge that had to be mended goes
   * through this loop again.
   *
   * @param prompt the instructions for mending a merge, such as {@link Deliver#prompt}
   * @return the inspection of the mended change, if it came to that
   */
  public Ref<Optional<Inspection>> deliver(
      Flow flow, String prompt, Consumer<AgentStep<?>> author) {
    return Deliver.run(
        flow,
        Ref.of(Optional.empty()),
        new DeliveryPolicy<Optional<Inspection>>() {
          @Override
          public Ref<ChangeDescription> describe(Ref<Optional<Inspection>> state) {
            return description;
          }

          @Override
          public Change change(Ref<Optional<Inspection>> state) {
            return change;
          }

          @Override
          public void brief(AgentStep<String> agent, Ref<Optional<Inspection>> state) {
            author.accept(agent.prompt(prompt));
          }

          @Override
          public Ref<Optional<Inspection>> verify(
              Flow again, Ref<Optional<Inspection>> state, Ref<AgentCall> merger) {
            return Repair.this
                .verify(
                    again,
                    merger.map(call -> new Progress(call, Optional.empty())),
                    new Usual(change, author))
                .map(Optional::of);
          }
        });
  }

  private Ref<Inspection> verify(Flow flow, Ref<Progress> written, Usual policy) {
    Ref<Inspection> last =
        rounds(flow, written, policy, Ref.of(maxRounds))
            .map(progress -> progress.found().orElseThrow());
    return Inspection.gate(flow, last);
  }

  /**
   * The loop alone, under a policy of your own, for a change that has been written. A round that
   * changes no file gets no new checks and no new review, which could pass only by luck.
   *
   * @return the last state, clean or not. Put it to a gate, with {@link Evidence#judgement}.
   */
  public static <S> Ref<S> rounds(
      Flow flow, Ref<S> written, RepairPolicy<S> policy, Ref<Integer> maxRounds) {
    Ref<Evidence> first = policy.change(written).measure(flow);
    Ref<Judged<S>> judged = policy.judge(flow, written, first).zip(first, Judged::new);
    return flow.<Judged<S>>loop("fix-round", judged, (round, last) -> round(round, policy, last))
        .until(last -> !last.evidence().strays().isEmpty() || !policy.sendsBack(last.state()))
        .maxRounds(maxRounds)
        .orLast()
        .map(Judged::state);
  }

  private static <S> Ref<Judged<S>> round(Flow flow, RepairPolicy<S> policy, Ref<Judged<S>> last) {
    Ref<S> mended = policy.mend(flow, last.map(Judged::state));
    Change change = policy.change(mended);
    Ref<Evidence> before = last.map(Judged::evidence);
    Ref<Boolean> edited =
        change
            .diff(flow, "mended")
            .zip(before, (now, earlier) -> !now.files().equals(earlier.diff().files()));
    Ref<Evidence> evidence =
        flow.when("edited", edited, change::measure).zip(before, Optional::orElse);
    Ref<Boolean> news = edited.zip(mended, (changed, state) -> changed || policy.hasNews(state));
    return flow.<S>when("again", news, again -> policy.judge(again, mended, evidence))
        .zip(mended, Optional::orElse)
        .zip(evidence, Judged::new);
  }

  private record Judged<S>(S state, Evidence evidence) {}

  private record Progress(AgentCall author, Optional<Inspection> found) {}

  /** One author, whose session goes on, and one reviewer, who is shown its earlier findings. */
  private final class Usual implements RepairPolicy<Progress> {
    private final Change change;
    private final Consumer<AgentStep<?>> author;

    Usual(Change change, Consumer<AgentStep<?>> author) {
      this.change = change;
      this.author = author;
    }

    Ref<AgentCall> write(Flow flow, String id, String prompt, Consumer<AgentStep<String>> details) {
      AgentStep<String> first = agent(flow, id, prompt);
      details.accept(first);
      return Disputes.settle(flow, first, again -> agent(again, id, prompt), Disputes::in)
          .map(Answered::call);
    }

    private AgentStep<String> agent(Flow flow, String id, String prompt) {
      AgentStep<String> agent = flow.agent(id).prompt(prompt + "\n\n" + Disputes.prompt());
      author.accept(agent);
      return change.author(agent);
    }

    @Override
    public Change change(Ref<Progress> state) {
      return change;
    }

    @Override
    public Ref<Progress> judge(Flow flow, Ref<Progress> state, Ref<Evidence> evidence) {
      Ref<List<Finding>> earlier =
          state.map(it -> it.found().map(Inspection::blockers).orElse(List.of()));
      return state.zip(
          trial.define(
              flow, Inspection.of(flow, evidence, review.with("earlier findings", earlier))),
          (it, found) -> new Progress(it.author(), Optional.of(found)));
    }

    @Override
    public boolean sendsBack(Progress state) {
      return state.found().orElseThrow().sendsBack();
    }

    @Override
    public Ref<Progress> mend(Flow flow, Ref<Progress> state) {
      return write(
              flow,
              "fix",
              fixPrompt,
              agent ->
                  agent
                      .continuing(state.map(Progress::author))
                      .with(
                          "findings",
                          state.map(it -> it.found().orElseThrow().judgement().evidence())))
          .zip(state, (call, it) -> new Progress(call, it.found()));
    }
  }
}
