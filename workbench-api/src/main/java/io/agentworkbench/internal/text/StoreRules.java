package io.agentworkbench.internal.text;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.RunEvent;
import java.util.regex.Pattern;

/** What the stores accept as a name, and how they refuse one. */
public final class StoreRules {
  private static final Pattern RUN_ID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,127}");
  private static final Pattern POST_KEY = Pattern.compile("[A-Za-z0-9-]{1,200}");

  private StoreRules() {}

  public static boolean isRunId(String text) {
    return RUN_ID.matcher(text).matches();
  }

  public static String runId(String text) {
    if (!isRunId(text)) {
      throw new WorkbenchException(
          "'%s' cannot be a run id, since it names a folder. Use up to 128 ASCII letters, digits,"
                  .formatted(text)
              + " dots, hyphens and underscores, starting with a letter or digit.");
    }
    return text;
  }

  public static boolean isPostKey(String text) {
    return POST_KEY.matcher(text).matches();
  }

  public static String postKey(String text) {
    if (!isPostKey(text)) {
      throw new WorkbenchException(
          "'%s' cannot be the key of a post. Use up to 200 ASCII letters, digits and hyphens."
              .formatted(text));
    }
    return text;
  }

  public static WorkbenchException taken(String runId) {
    return new ConflictException(
        "Run '%s' already exists. Resume it, delete it, or choose another id.".formatted(runId));
  }

  public static WorkbenchException held(String runId, String holder) {
    return new ConflictException(
        "Run '%s' is being driven by %s. Wait until it stops, or cancel it."
            .formatted(runId, holder));
  }

  public static WorkbenchException heldHere(String runId) {
    return held(runId, "this process (" + ProcessHandle.current().pid() + ")");
  }

  public static WorkbenchException closed(String runId) {
    return new WorkbenchException("The journal of run '%s' is closed.".formatted(runId));
  }

  /** Refuses an event that would leave a gap, which no later reader could tell from damage. */
  public static void requireNext(RunEvent event, long last) {
    if (event.sequence() != last + 1) {
      throw new IllegalArgumentException(
          "Event %d of run '%s' cannot follow event %d."
              .formatted(event.sequence(), event.runId(), last));
    }
  }
}
