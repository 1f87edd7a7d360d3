package io.agentworkbench.templates.playbooks.internal.everyday;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.playbooks.ArchiveRequest;
import io.agentworkbench.templates.playbooks.Handover;
import io.agentworkbench.templates.playbooks.internal.Briefing;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import io.agentworkbench.templates.tasks.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs the checks, brings the notes up to date, hands over, and commits if a person agrees. */
public record SessionArchive(PlaybookSettings settings, String notesFolder)
    implements Stage<ArchiveRequest, Handover> {
  private static final Action<String, List<Account.OpenBox>> OPEN_BOXES =
      Action.of(
          "find-open-boxes",
          Shape.of(String.class),
          Shape.listOf(Account.OpenBox.class),
          SessionArchive::openBoxes);

  @Override
  public Ref<Handover> define(Flow flow, Ref<ArchiveRequest> request) {
    flow.phase("Restore");
    Briefing briefing =
        Briefing.of(flow, settings, settings.project(flow, false), "everyday/common");
    Notes notes = Notes.restore(flow, notesFolder);
    Ref<List<Account.OpenBox>> open =
        flow.task("boxes", OPEN_BOXES, Ref.of(notesFolder)).repeatable();

    flow.phase("Take stock");
    Ref<CheckRun> checks = briefing.checks().run(flow, "checks");
    Ref<Uncommitted> git = Uncommitted.readOnce(flow, "git");
    Ref<Account> account =
        briefing
            .adviser(flow.agent("take-stock", Account.class), "main", "everyday/take-stock")
            .with("from the user", request.map(ArchiveRequest::goal))
            .with("notes", notes.excerpts())
            .with("open boxes", open.map(all -> all.stream().map(Account.OpenBox::shown).toList()))
            .with("git", git.map(Uncommitted::shown))
            .with("results of the checks", checks.map(it -> CheckRun.text(it.results())))
            .critic(Gaps.critic(open, Account::gaps));

    flow.phase("Hand over");
    notes.write(flow, "handover", account.zip(open, checks, Account::note));

    flow.phase("Integrate");
    Ref<Judgement> verdict = checks.map(CheckRun::judgement);
    Ref<Boolean> committed =
        flow.branch(
            "integrate",
            request.map(ArchiveRequest::commit),
            asked -> {
              // A project without checks can still commit: the person sees that none was run.
              asked
                  .gate("committable")
                  .require("no check fails", checks.map(it -> it.failed().isEmpty()));
              return commit(asked, account.map(Account::commitMessage), verdict);
            },
            notAsked -> Ref.of(false));
    return Ref.combine(
        v -> v.get(account).handover(v.get(open), v.get(verdict), v.get(committed)),
        account,
        open,
        verdict,
        committed);
  }

  private static Ref<Boolean> commit(Flow flow, Ref<String> message, Ref<Judgement> checks) {
    Ref<Uncommitted> files = Uncommitted.read(flow, "files");
    flow.gate("repository")
        .require("the workspace is in a git repository", files.map(Uncommitted::git));
    Ref<Reply> reply =
        flow.approval("approve-commit")
            .mayRefuse()
            .question(
                "Commit these files, as they are now, to the current branch? Nothing is pushed.")
            .showing("message", message)
            .showing("files", files.map(Uncommitted::status))
            .showing("checks", checks.map(Judgement::evidence))
            .boundToWorkspace();
    return flow.when(
            "approved",
            reply.zip(files, (it, all) -> it.approved() && !all.status().isEmpty()),
            approved -> Uncommitted.commit(approved, files, message))
        .map(Optional::isPresent);
  }

  private static List<Account.OpenBox> openBoxes(String folder, ActionContext context) {
    NoteFiles notes = new NoteFiles(context.workspace().root(), folder);
    List<Account.OpenBox> open = new ArrayList<>();
    for (Page page : List.of(Page.TASK_PLAN, Page.BUGS)) {
      for (Task task : notes.read(page).tasks()) {
        if (task.state() != Task.State.DONE) {
          open.add(new Account.OpenBox(open.size() + 1, page, task));
        }
      }
    }
    return open;
  }
}
