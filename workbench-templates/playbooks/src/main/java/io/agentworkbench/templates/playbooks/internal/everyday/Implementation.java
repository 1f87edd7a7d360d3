package io.agentworkbench.templates.playbooks.internal.everyday;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.AgentStep;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.templates.blocks.Change;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Deliver;
import io.agentworkbench.templates.blocks.DeliveryPolicy;
import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.blocks.Inspection;
import io.agentworkbench.templates.blocks.Repair;
import io.agentworkbench.templates.blocks.RepairPolicy;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import io.agentworkbench.templates.playbooks.TestedChange;
import io.agentworkbench.templates.playbooks.internal.Briefing;
import io.agentworkbench.workspace.ChangeDescription;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * From a failing test to a reviewed change: implement, then diagnose and repair while the checks,
 * the verifier or the reviewer object. The test's files are in no writer's grant.
 *
 * @param verify whether each criterion is verified before the review
 */
record Implementation(
    Briefing briefing,
    Notes notes,
    Change change,
    Ref<Assignment> work,
    Ref<FailingTest> test,
    Ref<Boolean> verify)
    implements RepairPolicy<Implementation.State>, DeliveryPolicy<Implementation.State> {
  private static final int MAX_REPAIRS = 5;

  record Cause(
      @JsonPropertyDescription("What goes wrong, in one sentence.") String symptom,
      @JsonPropertyDescription("Why, with the file and line.") String cause,
      @JsonPropertyDescription("The change that will mend the cause.") String repair,
      @JsonPropertyDescription(
              "True only if no change outside the protected tests can mend it: the test is wrong, or a tool or service is missing.")
          boolean needsPerson) {
    List<String> gaps() {
      return new Gaps().text("symptom", symptom).text("cause", cause).text("repair", repair).list();
    }

    Note note(String title, int number) {
      return Note.of(
          Page.BUGS
              .entry("Diagnosis " + number + ": " + title)
              .text("Symptom", symptom)
              .text("Cause", cause)
              .text(needsPerson ? "For a person to do" : "Repair", repair));
    }
  }

  /** The author's latest call, the latest assessment once there is one, and each diagnosis. */
  record State(AgentCall author, Optional<Assessment> assessment, List<Cause> causes) {
    Assessment found() {
      return assessment.orElseThrow();
    }

    boolean needsPerson() {
      return causes.stream().anyMatch(Cause::needsPerson);
    }

    Judgement repairs() {
      if (found().clean()) {
        return Judgement.pass(causes.size() + " of " + MAX_REPAIRS + " repairs were needed");
      }
      if (!found().mendable()) {
        return found().evidence().judgement();
      }
      String last =
          causes.isEmpty()
              ? ""
              : " Last diagnosis: " + causes.getLast().cause() + " " + causes.getLast().repair();
      return Judgement.fail(
          (needsPerson()
                  ? "This needs a person."
                  : "It is not mended after " + causes.size() + " repairs.")
              + last
              + " Mend the files by hand and resume; if the cause lies outside them, resume from the step 'checks'.");
    }
  }

  /**
   * Delivers the change with its notes if it ends clean, and otherwise blocks the run.
   *
   * @param step names the first writer and its prompt
   */
  Ref<TestedChange> run(Flow flow, String step, Function<Ref<TestedChange>, Ref<Note>> archive) {
    Ref<State> written =
        author(flow, step)
            .with("failing checks", test.map(it -> CheckRun.text(it.failed())))
            .call()
            .map(call -> new State(call, Optional.empty(), List.of()));
    Ref<State> accepted = accept(flow, written);
    notes.write(flow, "archive", archive.apply(result(accepted)));
    flow.phase("Deliver");
    return result(Deliver.run(flow, accepted, this));
  }

  @Override
  public Ref<ChangeDescription> describe(Ref<State> state) {
    return state.map(
        it -> new Inspection(it.found().evidence(), it.found().review()).description());
  }

  @Override
  public void brief(AgentStep<String> agent, Ref<State> state) {
    briefing.agent(agent, "implementer", "blocks/merge").with("assignment", work);
  }

  @Override
  public Ref<State> verify(Flow flow, Ref<State> state, Ref<AgentCall> author) {
    return accept(flow, author.map(call -> new State(call, Optional.empty(), List.of())));
  }

  private Ref<State> accept(Flow flow, Ref<State> written) {
    Ref<State> last = Repair.rounds(flow, written, this, Ref.of(MAX_REPAIRS));

    flow.phase("Archive");
    Ref<Assessment> found = last.map(State::found);
    flow.runIf(
        "unfinished",
        found.map(it -> !it.clean()),
        open ->
            notes.write(
                open,
                "note",
                last.zip(
                    work,
                    (state, it) ->
                        Note.of(
                            Page.PROGRESS
                                .entry("Blocked: " + it.title())
                                .text("Why", state.repairs().evidence())))));
    flow.gate("done")
        .judge("the checks pass", found.map(it -> it.evidence().judgement()))
        .judge("they pass through the implementation", found.map(Assessment::implemented))
        .judge(
            "no criterion is left unverified",
            found.map(
                it ->
                    it.verification()
                        .orElse(Judgement.pass("verification is not part of this run"))))
        .judge("the review is clean", found.map(Assessment::reviewed))
        .judge("the repairs were enough", last.map(State::repairs));
    return last;
  }

  private Ref<TestedChange> result(Ref<State> last) {
    return last.zip(
        test,
        (state, red) ->
            new TestedChange(
                state.found().reviewed().evidence(),
                red.files(),
                state.found().changed(),
                state.causes().size()));
  }

  static Note.Entry archived(Page page, String heading, TestedChange change) {
    return page.entry(heading)
        .list("Failed first, and passes now", change.tests())
        .list("Changed", change.changedFiles())
        .text("Repairs", String.valueOf(change.repairs()))
        .text("Review", change.review());
  }

  @Override
  public Change change(Ref<State> state) {
    return besideTheTest();
  }

  @Override
  public Ref<State> judge(Flow flow, Ref<State> state, Ref<Evidence> evidence) {
    Ref<Assessment> found =
        evidence.zip(
            test,
            verify,
            (it, red, wanted) ->
                new Assessment(
                    it,
                    red.implemented(it),
                    wanted ? Optional.of(Assessment.NOT_REACHED) : Optional.empty(),
                    Optional.empty()));
    found =
        flow.update(
            "green",
            found,
            it -> it.green() && it.verification().isPresent(),
            this::verifyCriteria);
    found =
        flow.update(
            "verified", found, Assessment::verified, (ready, it) -> review(ready, it, state));
    notes.write(
        flow,
        "note-result",
        found.zip(
            state,
            work,
            (it, now, task) ->
                it.note(
                    (now.causes().isEmpty() ? "Implemented" : "Repair " + now.causes().size())
                        + ": "
                        + task.title())));
    return state.zip(
        found, (it, assessment) -> new State(it.author(), Optional.of(assessment), it.causes()));
  }

  @Override
  public boolean sendsBack(State state) {
    return state.found().mendable() && !state.needsPerson();
  }

  @Override
  public Ref<State> mend(Flow flow, Ref<State> state) {
    flow.phase("Repair");
    Ref<Map<String, Object>> problems = state.map(it -> it.found().problems());
    Ref<Optional<String>> failed =
        state.map(it -> CheckRun.text(it.found().evidence().checks().failed()));
    Ref<Cause> cause =
        briefing
            .adviser(flow.agent("debug", Cause.class), "main", "everyday/debug")
            .with("assignment", work)
            .with("protected tests", test.map(FailingTest::files))
            .with("changed files", state.map(it -> it.found().changed()))
            .with("problems", problems)
            .with("failed checks", failed)
            .with("earlier diagnoses, whose repairs were not enough", state.map(State::causes))
            .critic(Gaps.critic(Cause::gaps));
    Ref<State> diagnosed =
        state.zip(
            cause,
            (it, found) ->
                new State(
                    it.author(),
                    it.assessment(),
                    Stream.concat(it.causes().stream(), Stream.of(found)).toList()));
    notes.write(
        flow,
        "note-cause",
        diagnosed.zip(
            work, (it, task) -> it.causes().getLast().note(task.title(), it.causes().size())));
    return flow.update(
        "mend",
        diagnosed,
        it -> !it.needsPerson(),
        (mending, known) ->
            author(mending, "repair")
                .continuing(known.map(State::author))
                .with("problems", problems)
                .with("failed checks", failed)
                .with("diagnosis", cause)
                .call()
                .zip(known, (call, it) -> new State(call, it.assessment(), it.causes())));
  }

  private Ref<Assessment> verifyCriteria(Flow flow, Ref<Assessment> found) {
    flow.phase("Verify");
    return briefing
        .agent(flow.agent("verify", Verification.class), "tester", "everyday/verify")
        .readOnly()
        .with("assignment", work)
        .with(
            "results of the checks",
            found.map(it -> CheckRun.text(it.evidence().checks().results())))
        .with("diff", found.map(it -> it.evidence().diff().patch()))
        .critic(Gaps.critic(work, Verification::gaps))
        .zip(found, (answer, it) -> it.withVerification(answer.judgement()));
  }

  private Ref<Assessment> review(Flow flow, Ref<Assessment> found, Ref<State> state) {
    flow.phase("Review");
    return briefing
        .review(ReviewAnswer.class, "reviewer", "everyday/review")
        .with("assignment", work)
        .with("protected tests", test.map(FailingTest::files))
        .with("how they failed at first", test.map(it -> CheckRun.text(it.failed())))
        .with(
            "earlier findings",
            state.map(it -> it.assessment().map(Assessment::blockers).orElse(List.of())))
        .run(flow, "review", found.map(it -> it.evidence().diff()))
        .zip(found, (answer, it) -> it.withReview(answer.value()));
  }

  private AgentStep<String> author(Flow flow, String id) {
    return besideTheTest()
        .author(briefing.agent(flow.agent(id), "implementer", "everyday/" + id))
        .with("assignment", work)
        .with("protected tests", test.map(FailingTest::files));
  }

  private Change besideTheTest() {
    return change.within(test.map(FailingTest::allOtherFiles));
  }
}
