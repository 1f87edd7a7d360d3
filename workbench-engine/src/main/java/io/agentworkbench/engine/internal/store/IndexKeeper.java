package io.agentworkbench.engine.internal.store;

import io.agentworkbench.internal.text.StoreRules;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.spi.Charge;
import io.agentworkbench.spi.RunStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings the file store's index up to date. The journals are the truth, and nothing here is synced:
 * a crash leaves notes, and after a power cut the whole index is compared with the journals' sizes
 * and times.
 */
final class IndexKeeper {
  private static final Logger LOG = LoggerFactory.getLogger(IndexKeeper.class);

  /** How many notes are let gather before they are put into the pages. */
  private static final int BATCH = 64;

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  final IndexPages pages;
  final IndexNotes notes;
  final FolderWatch watch;
  final ChargeLog charges;

  private final Path runs;
  private final Path folder;
  private final Path lock;
  private final SpotCheck spots;

  /** Exists from when the index is in doubt until it has been compared with the folder. */
  private final Path unchecked;

  /** Starts anywhere, so that programs which each make one run take their turn too. */
  private final AtomicInteger untilTidy =
      new AtomicInteger(1 + ThreadLocalRandom.current().nextInt(BATCH));

  IndexKeeper(Path runs, RunStore store) {
    this.runs = runs;
    // Another layout gets another name, so that releases can share a state folder.
    folder = runs.resolveSibling("index").resolve("1");
    lock = folder.resolve("lock");
    unchecked = folder.resolve("unchecked");
    pages = new IndexPages(folder.resolve("pages"));
    watch = new FolderWatch(runs, folder.resolve("seen"));
    charges = new ChargeLog(runs.resolveSibling("spend.jsonl"));
    notes = new IndexNotes(folder.resolve("notes"), runs, store, charges);
    spots = new SpotCheck(runs, folder.resolve("checked"), pages, notes);
  }

  /** What a holder tells the index. After its start, no trouble with the index fails the run. */
  final class Hold {
    private final RunFolder run;
    private final Digest digest;
    private final Path note;
    private boolean sound;

    Hold(RunFolder run, List<RunEvent> history) throws IOException {
      this.run = run;
      digest = Digest.of(history);
      // A disk that ignores case lets a run be opened under another spelling.
      String name =
          history.isEmpty() ? run.id() : String.valueOf(run.root().toRealPath().getFileName());
      boolean respelt = !name.equals(run.id()) && name.equalsIgnoreCase(run.id());
      note = notes.begin(respelt ? name : run.id());
      sound = !respelt;
    }

    /** Before the journal has it, since the money is spent whether or not that succeeds. */
    void appending(RunEvent event) {
      Optional<Charge> charge = digest.add(event);
      try {
        if (charge.isPresent()) {
          charges.append(List.of(charge.get()));
        }
      } catch (IOException e) {
        sound = false;
        LOG.warn("Caps miss a call of run {} until it stops: {}", run.id(), e.toString());
      }
    }

    /** Called once all events are durable, while the run is still held. */
    void ended() {
      try {
        if (sound && digest.summary().isPresent()) {
          notes.end(
              note,
              IndexEntry.of(
                  digest.summary().get(), digest.charges().size(), IndexEntry.stamp(run)));
        }
      } catch (IOException e) {
        LOG.debug("Run {} will be read from its journal", run.id(), e);
      }
    }

    void released() {
      tidy();
    }
  }

  /** Keeps the charges of a run that is about to go, and has its entry removed. */
  void deleting(RunFolder run, List<RunEvent> events) throws IOException {
    Digest digest = Digest.of(events);
    charges.keep(digest.charges());
    try {
      if (digest.summary().isPresent()) {
        notes.doubt(run.id(), List.of(IndexEntry.of(digest.summary().get(), 0, IndexEntry.STALE)));
      }
    } catch (IOException e) {
      // On a full disk a run must still be deletable. A query removes the entry when it meets it.
      LOG.debug("Run {} stays in the index for now", run.id(), e);
    }
  }

  /** Now and then, puts the notes that need no reading of journals into the pages. */
  void tidy() {
    if (untilTidy.decrementAndGet() == 0) {
      int left = 0;
      try {
        recent(true);
        left = notes.list().size();
      } catch (IOException e) {
        LOG.debug("The index keeps its notes for now", e);
      } finally {
        // Less often with many runs at work, whose notes it looks at each time.
        untilTidy.set(Math.max(BATCH, left));
      }
    }
  }

  /** The truth about the runs with notes. It must be asked before the pages are read. */
  List<IndexNotes.Finding> recent(boolean cheaply) throws IOException {
    try (FileMutex writer = FileMutex.take(lock, Duration.ZERO)) {
      List<IndexNotes.Finding> findings = new ArrayList<>();
      for (Map.Entry<String, List<Path>> run : notes.list().entrySet()) {
        notes.look(run.getKey(), run.getValue(), cheaply).ifPresent(findings::add);
      }
      List<IndexNotes.Finding> settled =
          findings.stream().filter(IndexNotes.Finding::settled).toList();
      if (writer != null && !settled.isEmpty()) {
        file(settled);
      }
      return findings;
    }
  }

  private void file(List<IndexNotes.Finding> settled) throws IOException {
    NavigableMap<String, Optional<IndexEntry>> changes = new TreeMap<>();
    for (IndexNotes.Finding finding : settled) {
      finding.former().forEach(position -> changes.put(position, Optional.empty()));
      finding.entry().ifPresent(entry -> changes.put(entry.position(), finding.entry()));
    }
    try {
      pages.change(changes);
    } catch (NoSuchFileException | Sealed.BrokenException e) {
      distrust();
      pages.replace(pages.salvage());
      throw e;
    }
    for (IndexNotes.Finding finding : settled) {
      for (Path note : finding.notes()) {
        Files.deleteIfExists(note);
      }
    }
  }

  /** Has the next {@link #check} compare everything. */
  void distrust() throws IOException {
    Disk.makeUnsynced(folder);
    Disk.touch(unchecked);
  }

  /** Compares the index with the folder, if there is a reason to. */
  void check() throws IOException {
    if (trusted()) {
      return;
    }
    try (FileMutex writer = FileMutex.take(lock, PATIENCE)) {
      if (writer == null) {
        throw new IOException("another process holds " + lock);
      }
      if (!trusted()) {
        distrust();
        watch.accept();
        compare();
        Files.deleteIfExists(unchecked);
      }
    }
  }

  /** Compares them also if journals turn out to have been changed in place. */
  void checkJournals() throws IOException {
    if (spots.findsChange()) {
      distrust();
      check();
    }
  }

  boolean inDoubt() {
    return Files.exists(unchecked);
  }

  private boolean trusted() throws IOException {
    return watch.unchanged() && !inDoubt();
  }

  /** Reads the journals that have no entry, or have changed since theirs was made. */
  private void compare() throws IOException {
    Map<String, List<Path>> noted = notes.list();
    Map<String, List<IndexEntry>> known =
        pages.salvage().stream().collect(Collectors.groupingBy(IndexEntry::runId));
    List<IndexEntry> entries = new ArrayList<>();
    for (String id : Disk.list(runs)) {
      if (!StoreRules.isRunId(id)) {
        continue;
      }
      String stamp = IndexEntry.stamp(new RunFolder(id, runs.resolve(id)));
      Optional<IndexEntry> entry =
          known.getOrDefault(id, List.of()).stream()
              .filter(old -> old.stamp().equals(stamp))
              .findAny();
      if (entry.isEmpty() && noted.containsKey(id)) {
        entry = notes.look(id, noted.get(id), true).flatMap(IndexNotes.Finding::entry);
      }
      if (entry.isEmpty() || lacksCharges(entry.get())) {
        IndexNotes.Finding finding = notes.read(id);
        entry = finding.entry();
        if (!finding.settled() && !noted.containsKey(id)) {
          notes.doubt(id, entry.stream().toList());
        }
      }
      entry.ifPresent(entries::add);
    }
    pages.replace(entries);
  }

  private boolean lacksCharges(IndexEntry entry) throws IOException {
    return entry.charges() > 0 && charges.book().count(entry.runId()) < entry.charges();
  }
}
