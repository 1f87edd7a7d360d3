package io.agentworkbench.templates.develop.internal.documents;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Judgement;
import io.agentworkbench.Reply;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.develop.Verdict;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.policy.Outcomes;
import io.agentworkbench.templates.develop.internal.policy.ReviewRequirement;
import io.agentworkbench.templates.develop.internal.policy.Rule;
import io.agentworkbench.templates.develop.internal.state.RuledLesson;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.templates.internal.text.Markup;
import io.agentworkbench.workspace.Baseline;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The values of the overview. Its status comes from the run, so it is true at every stop. */
final class OverviewView {
  private OverviewView() {}

  static View of(View view, Task task, RunResult<?> run) {
    Baseline baseline = task.contract().setup().baseline();
    ReviewRequirement review = ReviewRequirement.of(task.contract());
    // Until an amendment is checked, the task's results are those of the change before it.
    boolean current =
        run.amendments().isEmpty() || !Needs.change(task.contract()) || run.evidence().isPresent();
    boolean judged =
        current
            && (task.results().evidence().isPresent() || task.results().assessment().isPresent());
    return view.put("runId", run.runId())
        .put("verdict", verdict(task, run).label())
        .put("running", run.status() == RunStatus.RUNNING)
        .put(
            "evidence",
            task.results()
                .evidence()
                .filter(seen -> current && !seen.checks().results().isEmpty())
                .map(
                    seen ->
                        seen.checks().failed().isEmpty()
                            ? seen.tests().summary()
                            : seen.checks().judgement().evidence()))
        .put("stops", stops(run))
        .put("questions", run.questions())
        .put("passed", verdict(task, run) == Verdict.PASS)
        .put("notes", run.notes())
        .put("branches", run.branches())
        .put("planReplies", planReplies(run))
        .put("modified", TaskView.few(baseline.modified()))
        .put("untracked", TaskView.few(baseline.untracked()))
        .put(
            "baselineChecked",
            task.contract()
                .yardsticks()
                .baseline()
                .filter(checks -> !checks.results().isEmpty())
                .isPresent())
        .put(
            "checksProposed",
            !task.contract().yardsticks().checks().isEmpty()
                && task.contract()
                    .yardsticks()
                    .checks()
                    .equals(task.contract().setup().proposedChecks()))
        .put("stage", CurrentStage.of(task, run))
        .put("participants", Participants.of(task, run))
        .put("skills", Participants.skills(run))
        .put("toAsk", ReviewPackage.questions(task))
        .put(
            "waiver",
            task.contract()
                .yardsticks()
                .familyWaiver()
                .filter(unused -> Needs.fullProcess(task.contract())))
        .put(
            "pages",
            Stream.of(Page.values())
                .skip(1)
                .filter(page -> page.exists(task))
                .map(page -> Map.of("file", page.file(), "holds", page.holds()))
                .toList())
        .put(
            "absentPages",
            Stream.of(Page.values())
                .filter(page -> !page.exists(task))
                .map(Page::template)
                .collect(joining(", ")))
        .put("summary", task.summary())
        .put(
            "files",
            Needs.change(task.contract())
                ? task.results().evidence().map(seen -> files(seen.diff())).orElse(List.of())
                : List.of())
        .put("handoff", task.work().handoff())
        .put("judged", judged)
        .put(
            "rules",
            judged ? Rule.judgeAll(task).stream().map(OverviewView::rule).toList() : List.of())
        .put("fixRounds", task.work().allFixRounds())
        .put("reviewNeed", review.label())
        .put("reviewReason", review.reason())
        .put("reviewRequired", review.required())
        .put("developerReplies", developerReplies(run, task))
        .put("explanations", task.acceptance().explanations())
        .put("risks", ReviewPackage.openRisks(task))
        .put("lessons", lessons(task));
  }

  private static List<View> lessons(Task task) {
    return Stream.concat(
            task.closing().lessons().stream()
                .map(
                    ruled ->
                        lesson(
                                ruled.proposal().text(),
                                ruled.kept() ? ruled.path() : "",
                                fate(task, ruled))
                            .put("reason", ruled.ruling().reason())),
            task.proposedLessons().stream()
                .map(
                    proposed ->
                        lesson(proposed.text(), proposed.path(), "proposed").put("reason", "")))
        .toList();
  }

  private static View lesson(String text, String path, String fate) {
    return new View()
        .put("lesson", Map.of("text", text, "path", path))
        .put("written", fate.equals("written"))
        .put("fate", fate);
  }

  private static String fate(Task task, RuledLesson lesson) {
    if (!lesson.kept()) {
      return "not worth keeping";
    }
    return task.closing().knowledgeWritten().contains(lesson.path()) ? "written" : "not written";
  }

  /** A pass needs both the task and any larger workflow around it to have reached their ends. */
  private static Verdict verdict(Task task, RunResult<?> run) {
    Verdict verdict = Verdict.of(run);
    return verdict == Verdict.PASS && !task.closing().finished() ? Verdict.INCOMPLETE : verdict;
  }

  private static List<String> stops(RunResult<?> run) {
    return run.failures().stream()
        .filter(
            failure ->
                failure.kind() == Failure.Kind.UNSEEN_NOTE
                    || (!failure.tolerated() && failure.kind() != Failure.Kind.ITEMS))
        .map(failure -> stepName(failure) + failure.message())
        .toList();
  }

  private static String stepName(Failure failure) {
    String id = StepPaths.plain(failure.step()).replaceFirst(".*/", "");
    return id.isEmpty() ? "" : Markup.code(id) + ": ";
  }

  private static List<View> files(Diff diff) {
    return diff.files().stream()
        .map(
            file ->
                new View()
                    .put("path", file.path())
                    .put("kind", file.kind().name().toLowerCase(Locale.ROOT))
                    .put(
                        "size",
                        file.binary()
                            ? "binary"
                            : "+" + file.additions() + " -" + file.deletions()))
        .toList();
  }

  private static View rule(Rule.Row rule) {
    Judgement judgement = rule.judgement();
    String result =
        switch (judgement.status()) {
          case PASS -> "pass";
          case FAIL -> "FAIL";
          case UNCHECKED -> "NOT VERIFIED";
        };
    boolean applies = judgement.applies();
    return new View()
        .put("area", rule.area())
        .put("title", rule.title())
        .put("result", applies ? result : "N/A")
        .put("evidence", applies ? judgement.evidence() : "");
  }

  private static List<View> developerReplies(RunResult<?> run, Task task) {
    List<RunResult.Replied> replies =
        run.replies().stream()
            .filter(
                replied -> StepPaths.matches(replied.question().step(), Outcomes.DEVELOPER_REVIEW))
            .toList();
    return replies.stream()
        .map(
            replied -> {
              Reply reply = replied.reply();
              boolean superseded =
                  (replied.lapsed() && reply.kind() != Reply.Kind.CHANGES_WANTED)
                      || (reply.approved()
                          && (!replied.equals(replies.getLast()) || task.acceptance().voided()));
              return reply(replied)
                  .put("tree", replied.question().tree())
                  .put("lapsed", superseded);
            })
        .toList();
  }

  private static List<View> planReplies(RunResult<?> run) {
    return run.replies().stream()
        .filter(replied -> StepPaths.matches(replied.question().step(), Outcomes.PLAN_REVIEW))
        .map(OverviewView::reply)
        .toList();
  }

  private static View reply(RunResult.Replied replied) {
    Reply reply = replied.reply();
    return new View()
        .put("by", reply.by())
        .put("kind", reply.kind().name().toLowerCase(Locale.ROOT).replace('_', ' '))
        .put("comment", reply.text())
        .put("time", replied.time().truncatedTo(ChronoUnit.SECONDS));
  }
}
