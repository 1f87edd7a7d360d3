package io.agentworkbench.engine.internal.store;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.text.StoreRules;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.spi.RunStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The runs about which the index's pages may be wrong. A holder makes an empty note before it
 * appends, and writes the run's entry into it as it lets go. So whenever it dies, its note says
 * that the journal must be read. Neither step takes a lock or a sync.
 */
final class IndexNotes {
  /** In place of a holder's token, on a run that was changed by other hands. */
  private static final String FOUND = "found";

  private final Path folder;
  private final Path runs;
  private final RunStore store;
  private final ChargeLog charges;

  /** Of the runs at work, so that the next look reads only what they have added. */
  private final Map<List<Path>, RunSummary> followed = new ConcurrentHashMap<>();

  /**
   * The truth about a run that has notes.
   *
   * @param former the positions at which the pages may have it
   * @param settled whether the pages can take over from the notes
   * @param unreadable whether it exists and cannot be summed up
   */
  record Finding(
      String runId,
      List<Path> notes,
      Optional<IndexEntry> entry,
      List<String> former,
      boolean settled,
      boolean unreadable) {}

  IndexNotes(Path folder, Path runs, RunStore store, ChargeLog charges) {
    this.folder = folder;
    this.runs = runs;
    this.store = store;
    this.charges = charges;
  }

  /** An empty note of the caller's own. */
  Path begin(String runId) throws IOException {
    Path note =
        folder.resolve(runId + "~" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    write(note, new byte[0]);
    return note;
  }

  void end(Path note, IndexEntry entry) throws IOException {
    write(note, IndexEntry.encode(List.of(entry)));
  }

  /** Has the run's journal read, and these entries of it removed unless they prove right. */
  void doubt(String runId, List<IndexEntry> entries) throws IOException {
    write(
        folder.resolve(runId + "~" + FOUND),
        IndexEntry.encode(entries.stream().map(IndexEntry::stale).toList()));
  }

  private void write(Path note, byte[] content) throws IOException {
    try {
      Disk.writeUnsynced(note, content);
    } catch (NoSuchFileException e) {
      Disk.makeUnsynced(folder);
      Disk.writeUnsynced(note, content);
    }
  }

  /** The notes, by run. */
  Map<String, List<Path>> list() throws IOException {
    Map<String, List<Path>> byRun = new HashMap<>();
    for (String name : Disk.list(folder)) {
      String id = name.substring(0, Math.max(0, name.indexOf('~')));
      if (StoreRules.isRunId(id)) {
        byRun.computeIfAbsent(id, key -> new ArrayList<>()).add(folder.resolve(name));
      }
    }
    followed.keySet().retainAll(new HashSet<>(byRun.values()));
    return byRun;
  }

  /** Empty if only the journal can tell, and {@code cheaply} forbids reading it. */
  Optional<Finding> look(String id, List<Path> notes, boolean cheaply) throws IOException {
    RunFolder run = new RunFolder(id, runs.resolve(id));
    List<IndexEntry> noted = new ArrayList<>();
    boolean ended = true;
    for (Path note : notes) {
      try {
        noted.addAll(IndexEntry.decode(Files.readAllBytes(note)));
      } catch (NoSuchFileException | Sealed.BrokenException unfinished) {
        ended = false;
      }
    }
    List<String> former = noted.stream().map(IndexEntry::position).toList();
    String stamp = IndexEntry.stamp(run);
    Optional<IndexEntry> fitting =
        noted.stream().filter(entry -> entry.stamp().equals(stamp)).findAny();
    if (ended && fitting.isPresent()) {
      return Optional.of(new Finding(id, notes, fitting, former, true, false));
    }
    if (Files.notExists(run.root())) {
      return Optional.of(new Finding(id, notes, Optional.empty(), former, true, false));
    }
    return cheaply ? Optional.empty() : Optional.of(read(run, notes, former));
  }

  /** From the whole journal, whose charges it also records. */
  Finding read(String id) throws IOException {
    return read(new RunFolder(id, runs.resolve(id)), List.of(), List.of());
  }

  private Finding read(RunFolder run, List<Path> notes, List<String> former) throws IOException {
    try {
      // In this order, so that an entry is never taken for newer than it is.
      boolean held = store.held(run.id());
      String stamp = IndexEntry.stamp(run);
      boolean ours =
          held
              && !notes.isEmpty()
              && notes.stream().noneMatch(note -> note.toString().endsWith(FOUND));
      RunSummary before = ours ? followed.get(notes) : null;
      Digest digest = new Digest(before);
      store.read(run.id(), before == null ? 0 : before.sequence()).forEach(digest::add);
      Optional<RunSummary> summary = digest.summary();
      if (summary.isEmpty()) {
        return new Finding(run.id(), notes, Optional.empty(), former, false, !held);
      }
      if (ours) {
        followed.put(notes, summary.get());
      } else {
        charges.complete(digest.charges());
      }
      IndexEntry entry = IndexEntry.of(summary.get(), digest.charges().size(), stamp);
      return new Finding(run.id(), notes, Optional.of(entry), former, !held, false);
    } catch (WorkbenchException e) {
      // Its note stays, so that it is listed again once it is mended or copied in full.
      return new Finding(run.id(), notes, Optional.empty(), former, false, run.exists());
    }
  }
}
