package io.agentworkbench.engine.internal.store;

import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds out that journals were changed in place, as by a restore or a release without an index.
 * Only each journal shows that, so this looks at those most likely changed, and one is reason
 * enough to compare all.
 *
 * @param mark has the time of the last check, by any process
 */
record SpotCheck(Path runs, Path mark, IndexPages pages, IndexNotes notes) {
  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final int LATEST = 500;
  private static final int LATEST_INCOMPLETE = 1000;
  private static final Predicate<BitSet> INCOMPLETE =
      IndexEntry.sieve(
          RunQuery.all().withStatus(EnumSet.complementOf(EnumSet.of(RunStatus.COMPLETED))));

  /** False without looking if there has just been a check. */
  boolean findsChange() throws IOException {
    if (justChecked()) {
      return false;
    }
    List<IndexPages.Leaf> table = pages.table();
    Set<String> changed = new HashSet<>();
    int seen = 0;
    for (IndexPages.Leaf leaf : table.reversed()) {
      Predicate<BitSet> sieve = seen < LATEST ? tags -> true : INCOMPLETE;
      if (seen < LATEST + LATEST_INCOMPLETE && sieve.test(leaf.tags())) {
        for (IndexEntry entry : pages.read(leaf, sieve)) {
          seen++;
          String id = entry.runId();
          if (!entry.stamp().equals(IndexEntry.stamp(new RunFolder(id, runs.resolve(id))))) {
            changed.add(id);
          }
        }
      }
    }
    // A holder's note comes before its changes, and goes only after the table is replaced.
    changed.removeAll(notes.list().keySet());
    if (!changed.isEmpty() && !pages.table().equals(table)) {
      return false;
    }
    Disk.touch(mark);
    Files.setLastModifiedTime(mark, FileTime.from(Instant.now()));
    return !changed.isEmpty();
  }

  private boolean justChecked() throws IOException {
    try {
      Instant last = Files.getLastModifiedTime(mark).toInstant();
      return Duration.between(last, Instant.now()).abs().compareTo(INTERVAL) < 0;
    } catch (NoSuchFileException never) {
      return false;
    }
  }
}
