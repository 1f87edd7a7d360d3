package io.agentworkbench.engine.internal.interpreter;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunStatus;
import java.util.Optional;

/** Which notes a run takes. */
public final class NoteRules {
  /** Every later prompt carries it. */
  private static final int LONGEST = 20_000;

  private NoteRules() {}

  /** The run's next note, for a run that is at work or rests. */
  public static Event.NoteAdded steering(Ledger run, String by, String text) {
    if (run.ended()) {
      RunStatus status = run.stop().orElseThrow().status();
      throw status == RunStatus.COMPLETED
          ? completed(run)
          : new ConflictException(
              "Run '%s' has stopped as %s, and the note was not recorded. Resume it with the note."
                  .formatted(run.runId(), status));
    }
    return next(run, by, text);
  }

  /** The note that a resume brings, if any. */
  public static Optional<Event.NoteAdded> resuming(Ledger run, ResumeOptions options) {
    if (options.note().isPresent()
        && options.fromStep().isEmpty()
        && !options.retriesFailed()
        && run.stop().filter(stop -> stop.status() == RunStatus.COMPLETED).isPresent()) {
      throw completed(run);
    }
    return options.note().map(text -> next(run, options.noteBy(), text));
  }

  private static Event.NoteAdded next(Ledger run, String by, String text) {
    if (text.isBlank()) {
      throw new WorkbenchException("The note is empty. Say what the agents should do.");
    }
    if (text.length() > LONGEST) {
      throw new WorkbenchException(
          "The note has %d characters, and may have %d. Put the long part in a file, and name that."
              .formatted(text.length(), LONGEST));
    }
    return new Event.NoteAdded(run.notes().nextNumber(), by, text.strip());
  }

  private static ConflictException completed(Ledger run) {
    return new ConflictException(
        "Run '%s' has completed, so no agent would see the note. Resume it with the note from the step that should follow it."
            .formatted(run.runId()));
  }
}
