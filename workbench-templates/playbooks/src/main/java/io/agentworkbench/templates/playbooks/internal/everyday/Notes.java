package io.agentworkbench.templates.playbooks.internal.everyday;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.internal.text.Markup;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** The steps that read the working notes and add to them. */
final class Notes {
  /** The notes as a run finds them, and what tells its entries from those of other runs. */
  private record Start(String owner, String notes) {}

  private record Update(String notesFolder, String owner, Note note) {}

  private static final Action<String, Start> RESTORE =
      Action.of("restore-notes", String.class, Start.class, Notes::restore);
  private static final Action<Update, Boolean> WRITE =
      Action.of("write-notes", Update.class, Boolean.class, Notes::write);

  private final String folder;
  private final Ref<Start> start;

  private Notes(String folder, Ref<Start> start) {
    this.folder = folder;
    this.start = start;
  }

  /** Reads the notes, whose folder is empty or has a slash at its end. */
  static Notes restore(Flow flow, String folder) {
    return new Notes(folder, flow.task("restore", RESTORE, Ref.of(folder)).repeatable());
  }

  /** For a prompt: the notes as the run found them. */
  Ref<String> excerpts() {
    return start.map(Start::notes);
  }

  List<String> paths() {
    return Page.paths(folder);
  }

  /**
   * It is declared a check, since a writer would turn the checks before it into history, and they
   * would not run again after an edit by hand.
   */
  void write(Flow flow, String id, Ref<Note> note) {
    flow.task(id, WRITE, start.zip(note, (it, text) -> new Update(folder, it.owner(), text)))
        .check()
        .mayWrite(Ref.of(paths().stream().map(PathPatterns::literal).toList()));
  }

  private static Start restore(String folder, ActionContext context) {
    return new Start(
        context.runId() + "/" + context.step(),
        new NoteFiles(context.workspace().root(), folder).excerpts());
  }

  private static boolean write(Update update, ActionContext context) throws IOException {
    String stamp =
        context.now().truncatedTo(ChronoUnit.SECONDS) + ", run " + Markup.code(context.runId());
    new NoteFiles(context.workspace().root(), update.notesFolder())
        .write(update.note(), update.owner(), stamp);
    return true;
  }
}
