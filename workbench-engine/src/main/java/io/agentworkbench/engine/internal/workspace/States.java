package io.agentworkbench.engine.internal.workspace;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.Lock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names and compares the states of a workspace. Each is a stored tree and its {@link Guards}. */
record States(Origin origin, RunFolder run, Lock lock) {
  private static final Pattern STATE = Pattern.compile("([0-9a-f]{40})-([0-9a-f]{32})");

  String save(Tracker.Scan scan, Map<String, Loss> missing) throws IOException {
    return scan.tree() + "-" + Guards.of(origin, scan, missing).save(run.states());
  }

  /** See {@link GitWorkspace#written}. */
  GitWorkspace.Writes compare(String stateBefore, String stateAfter, boolean byCommand)
      throws IOException {
    Matcher before = STATE.matcher(stateBefore);
    Matcher after = STATE.matcher(stateAfter);
    if (!before.matches() || !after.matches()) {
      throw new IOException(stateBefore + " and " + stateAfter + " are not both states.");
    }
    if (stateBefore.equals(stateAfter)) {
      return GitWorkspace.Writes.NONE;
    }
    Guards earlier = Guards.load(run.states(), before.group(2));
    Guards now = Guards.load(run.states(), after.group(2));
    Set<String> own = Disk.locked(lock, () -> own(now.madeSince(earlier, byCommand).toList()));
    return new GitWorkspace.Writes(
        Stream.concat(
                run.store().differences(before.group(1), after.group(1)).stream()
                    .map(ObjectStore.Difference::shown),
                now.writtenSince(earlier, own))
            .map(origin::shown)
            .distinct()
            .sorted()
            .toList(),
        now.missingSince(earlier, Loss.GONE),
        now.missingSince(earlier, Loss.OVERWRITTEN));
  }

  /** The ignored files that the run has made here, with these added. */
  private Set<String> own(List<String> more) throws IOException {
    Path file = run.own(origin.folder());
    Set<String> own =
        new TreeSet<>(
            Files.exists(file) ? List.of(Disk.readJson(file, String[].class)) : List.of());
    if (own.addAll(more)) {
      Disk.writeJson(file, own);
    }
    return own;
  }
}
