package io.agentworkbench.templates.playbooks.internal.everyday;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.Change;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.internal.TestFiles;
import io.agentworkbench.templates.playbooks.TestedChange;
import io.agentworkbench.templates.playbooks.internal.Briefing;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import java.util.List;

/** A diagnosis, a check that fails, the smallest fix, and the archive. */
public record BugFix(PlaybookSettings settings, String notesFolder)
    implements Stage<String, TestedChange> {
  record Diagnosis(
      @JsonPropertyDescription("The bug, in under ten words.") String title,
      @JsonPropertyDescription("What happens.") String symptom,
      @JsonPropertyDescription("What should happen.") String expected,
      @JsonPropertyDescription("Why it happens, with the file and line.") String cause,
      @JsonPropertyDescription("The input or steps that show it.") String reproduction,
      @JsonPropertyDescription("The smallest change that removes the cause.") String fix,
      @JsonPropertyDescription(
              "The test files that show the bug, or are to, from the repository's root.")
          List<String> testFiles,
      @JsonPropertyDescription(
              "True only if one of the failing checks given already fails because of this bug.")
          boolean shownByFailingCheck) {
    List<String> gaps(CheckRun baseline) {
      return new Gaps()
          .text("title", title)
          .text("symptom", symptom)
          .text("expected", expected)
          .text("cause", cause)
          .text("reproduction", reproduction)
          .files("testFiles", testFiles)
          .unless(
              !shownByFailingCheck || !baseline.failed().isEmpty(),
              "No check fails now, so 'shownByFailingCheck' cannot be true.")
          .list();
    }

    Assignment assignment(String report) {
      return new Assignment(report, title, List.of(expected), testFiles, Shape.toJson(this));
    }

    Note note(String report) {
      return Note.of(
          Page.BUGS
              .entry(title)
              .text("Report", report)
              .text("Symptom", symptom)
              .text("Expected", expected)
              .text("Cause", cause)
              .text("Reproduction", reproduction)
              .boxes("Status", Milestone.titles(Milestone.FIXED)),
          Page.FINDINGS.entry("Cause: " + title).text("Cause", cause),
          Page.TASK_PLAN
              .entry("Bug: " + title)
              .text("Fix", fix)
              .boxes(
                  "Stages",
                  Milestone.titles(
                      Milestone.RED, Milestone.GREEN, Milestone.REVIEWED, Milestone.ARCHIVED)));
    }
  }

  @Override
  public Ref<TestedChange> define(Flow flow, Ref<String> report) {
    flow.phase("Restore");
    Briefing briefing =
        Briefing.of(flow, settings, settings.project(flow, true), "everyday/common");
    Notes notes = Notes.restore(flow, notesFolder);

    flow.phase("Diagnose");
    Ref<CheckRun> baseline = briefing.checks().baseline(flow);
    Ref<Diagnosis> diagnosis =
        briefing
            .adviser(flow.agent("diagnose", Diagnosis.class), "main", "everyday/diagnose")
            .with("bug report", report)
            .with("failing checks", baseline.map(it -> CheckRun.text(it.failed())))
            .with("notes", notes.excerpts())
            .critic(Gaps.critic(baseline, Diagnosis::gaps));
    notes.write(flow, "note-bug", diagnosis.zip(report, Diagnosis::note));
    Ref<Assignment> work = diagnosis.zip(report, Diagnosis::assignment);

    flow.phase("Reproduce");
    Ref<Boolean> shown = diagnosis.map(Diagnosis::shownByFailingCheck);
    Change change =
        TestWriting.beginWhenGreen(flow, briefing.checks(), baseline, shown.map(it -> !it))
            .without(Ref.of(notes.paths()));
    Ref<FailingTest> test =
        flow.branch(
            "shown",
            shown,
            already -> {
              Ref<FailingTest> old =
                  work.zip(
                      baseline,
                      (it, run) -> new FailingTest(it.testFiles(), run.failed(), run.created()));
              notes.write(already, "note-test", old.zip(work, FailingTest::note));
              return old;
            },
            notYet -> new TestWriting(briefing, notes, change, work).run(notYet));

    flow.phase("Fix");
    // A test whose file does not look like one is not tried on the old code. It was seen to fail
    // above.
    Change fix =
        change.fixingABug(
            test.zip(
                shown,
                (it, already) -> already || it.files().stream().allMatch(TestFiles::isTest)));
    return new Implementation(briefing, notes, fix, work, test, Ref.of(false))
        .run(
            flow,
            "fix",
            fixed ->
                fixed.zip(
                    work,
                    (done, it) ->
                        Note.of(
                                Implementation.archived(Page.BUGS, "Fixed: " + it.title(), done),
                                Page.PROGRESS
                                    .entry("Fixed: " + it.title())
                                    .list("Changed", done.changedFiles()))
                            .reaching(Milestone.FIXED, true)
                            .reaching(Milestone.ARCHIVED, true)));
  }
}
