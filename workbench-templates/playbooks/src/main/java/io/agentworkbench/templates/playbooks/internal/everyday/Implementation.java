package io.agentworkbench.templates.playbooks.internal.everyday;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.AgentStep;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import io.agentworkbench.templates.blocks.internal.FixLoop;
import io.agentworkbench.templates.blocks.internal.Reviews;
import io.agentworkbench.templates.playbooks.TestedChange;
import io.agentworkbench.workspace.PathPatterns;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * From a failing test to a reviewed change: implement, then diagnose and repair while the checks,
 * the verifier or the reviewer object. The test's files are in no writer's grant.
 *
 * @param mark the tree before the test was written
 * @param verify whether each criterion is verified before the review
 */
record Implementation(
    Desk desk, Ref<Assignment> work, Ref<FailingTest> test, Ref<String> mark, Ref<Boolean> verify) {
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

  private record State(AgentCall author, Trial trial, List<Cause> causes) {
    boolean stuck() {
      return causes.stream().anyMatch(Cause::needsPerson);
    }

    Judgement repairs() {
      if (trial.clean()) {
        return Judgement.pass(causes.size() + " of " + MAX_REPAIRS + " repairs were needed");
      }
      String last =
          causes.isEmpty()
              ? ""
              : " Last diagnosis: " + causes.getLast().cause() + " " + causes.getLast().repair();
      return Judgement.fail(
          (stuck()
                  ? "This needs a person."
                  : "It is not mended after " + causes.size() + " repairs.")
              + last
              + " Mend the files by hand and resume; if the cause lies outside them, resume from the step 'checks'.");
    }
  }

  /** Blocks the run unless it ends clean. {@code step} names the first writer and its prompt. */
  Ref<TestedChange> run(Flow flow, String step) {
    AgentStep<String> author =
        writer(flow, step).with("failing checks", test.map(FailingTest::failed));
    Ref<Trial> first = trial(flow, Ref.of("Implemented"), Ref.of(List.of()));

    flow.phase("Repair");
    Ref<State> last =
        FixLoop.run(
            flow,
            "repairs",
            author.call().zip(first, (call, trial) -> new State(call, trial, List.of())),
            state -> state.trial().clean() || state.stuck(),
            desk.dryRun().map(dry -> dry ? 0 : MAX_REPAIRS),
            this::repair);

    flow.phase("Archive");
    Ref<Trial> trial = last.map(State::trial);
    flow.when(
        "unfinished",
        trial.map(it -> !it.clean()),
        open -> {
          desk.note(
              open,
              "note",
              last.zip(
                  work,
                  (state, it) ->
                      Note.of(
                          Page.PROGRESS
                              .entry("Blocked: " + it.title())
                              .text("Why", state.repairs().evidence()))));
          return Ref.of(true);
        });
    flow.gate("done")
        .judge("the checks pass", desk.rule(trial.map(it -> it.checks().judgement())))
        .judge("they pass through the implementation", desk.rule(trial.map(Trial::test)))
        .judge(
            "no criterion is left unverified",
            desk.rule(
                trial.map(
                    it ->
                        it.verification()
                            .orElse(Judgement.pass("verification is not part of this run")))))
        .judge("the review is clean", desk.rule(trial.map(Trial::reviewed)))
        .judge("the repairs were enough", desk.rule(last.map(State::repairs)));
    return last.zip(
        test,
        (state, red) ->
            new TestedChange(
                state.trial().reviewed().evidence(),
                red.files(),
                state.trial().changed(),
                state.causes().size()));
  }

  static Note.Entry archived(Page page, String heading, TestedChange change) {
    return page.entry(heading)
        .list("Failed first, and passes now", change.tests())
        .list("Changed, and not committed", change.changedFiles())
        .text("Repairs", String.valueOf(change.repairs()))
        .text("Review", change.review());
  }

  private Ref<State> repair(Flow round, Ref<State> state) {
    Ref<Map<String, Object>> problems = state.map(it -> it.trial().problems());
    Ref<Cause> cause =
        desk.thinker(round, "debug", "main", Cause.class)
            .with("assignment", work)
            .with("protected tests", test.map(FailingTest::files))
            .with("changed files", state.map(it -> it.trial().changed()))
            .with("problems", problems)
            .with("earlier diagnoses, whose repairs were not enough", state.map(State::causes))
            .critic(desk.critic(Cause::gaps));
    Ref<List<Cause>> causes =
        state.zip(
            cause, (it, found) -> Stream.concat(it.causes().stream(), Stream.of(found)).toList());
    desk.note(
        round,
        "note-cause",
        causes.zip(work, (all, it) -> all.getLast().note(it.title(), all.size())));
    Ref<Optional<State>> mended =
        round.when(
            "mend",
            cause.map(it -> !it.needsPerson()),
            agent -> {
              AgentStep<String> repair =
                  writer(agent, "repair")
                      .continuing(state.map(State::author))
                      .with("problems", problems)
                      .with("diagnosis", cause);
              Ref<Trial> trial =
                  retrial(
                      agent, state.map(State::trial), causes.map(all -> "Repair " + all.size()));
              return repair.call().zip(trial, causes, State::new);
            });
    return mended.zip(
        state, causes, (next, it, all) -> next.orElse(new State(it.author(), it.trial(), all)));
  }

  /** A repair that changed nothing could only pass by luck, so the last trial stands. */
  private Ref<Trial> retrial(Flow flow, Ref<Trial> last, Ref<String> label) {
    Ref<List<Finding>> findings =
        last.map(it -> it.review().map(ReviewAnswer::blockers).orElse(List.of()));
    return flow.when(
            "edited",
            desk.diff(flow, "repaired", mark)
                .zip(last, (now, it) -> !now.files().equals(it.diff().files())),
            edited -> trial(edited, label, findings))
        .zip(last, Optional::orElse);
  }

  private AgentStep<String> writer(Flow flow, String id) {
    Ref<List<String>> allButTheTest =
        test.map(
            it ->
                Stream.concat(
                        Stream.of("**"),
                        it.files().stream().map(path -> "!" + PathPatterns.literal(path)))
                    .toList());
    return desk.writer(flow, id, "implementer", allButTheTest)
        .with("assignment", work)
        .with("protected tests", test.map(FailingTest::files));
  }

  private Ref<Trial> trial(Flow flow, Ref<String> label, Ref<List<Finding>> earlier) {
    Ref<CheckRun> checks = desk.check(flow, "checks");
    // An agent can edit what the checks run, and through them a test that it may not touch itself.
    flow.gate("test-kept")
        .judge(
            "the checks leave the test alone",
            desk.rule(checks.zip(test, Implementation::untouched)));
    Ref<Diff> diff = desk.diff(flow, "diff", mark);
    Ref<Trial> checked =
        checks.zip(
            diff,
            test,
            (run, changes, red) ->
                new Trial(
                    run,
                    changes,
                    implemented(run, changes, red),
                    Optional.empty(),
                    Optional.empty()));

    Ref<Optional<Verification>> verification =
        flow.when(
            "green",
            checked.zip(verify, desk.dryRun(), (it, wanted, dry) -> wanted && (dry || it.green())),
            green -> {
              green.phase("Verify");
              return desk.brief(
                      green.agent("verify", Verification.class), "tester", "everyday/verify")
                  .readOnly()
                  .with("assignment", work)
                  .with("results of the checks", checks.map(CheckRun::results))
                  .with("diff", diff.map(Diff::patch))
                  .critic(desk.critic(work, Verification::gaps));
            });
    Ref<Trial> verified =
        checked.zip(
            verification,
            verify,
            (it, found, wanted) ->
                it.with(
                    wanted
                        ? Optional.of(found.map(Verification::judgement).orElse(Trial.NOT_REACHED))
                        : Optional.empty(),
                    Optional.empty()));

    Ref<Optional<ReviewAnswer>> review =
        flow.when(
            "verified",
            verified.zip(desk.dryRun(), (it, dry) -> dry || it.verified()),
            ready -> {
              ready.phase("Review");
              return desk.brief(
                      Reviews.of(ready, "review", ReviewAnswer.class, diff),
                      "reviewer",
                      Reviews.PROMPT,
                      "everyday/review")
                  .with("assignment", work)
                  .with("protected tests", test.map(FailingTest::files))
                  .with("how they failed at first", test.map(FailingTest::failed))
                  .with("earlier findings", earlier);
            });
    Ref<Trial> trial = verified.zip(review, (it, found) -> it.with(it.verification(), found));
    desk.note(
        flow,
        "note-trial",
        trial.zip(label, work, (it, text, task) -> it.note(text + ": " + task.title())));
    return trial;
  }

  private static Judgement untouched(CheckRun run, FailingTest red) {
    List<String> touched = run.altered().stream().filter(red.files()::contains).toList();
    return touched.isEmpty()
        ? Judgement.pass("")
        : Judgement.fail(
            "Running the checks changed "
                + String.join(", ", touched)
                + ", so their result is not that test's.");
  }

  private static Judgement implemented(CheckRun run, Diff diff, FailingTest red) {
    List<String> others =
        Stream.of(red.files(), red.byProducts(), run.created()).flatMap(List::stream).toList();
    return others.containsAll(diff.paths())
        ? Judgement.fail(
            "Nothing but the test has changed. If it passes now, it does so by chance.")
        : Judgement.pass("the code changed, and the test did not");
  }
}
