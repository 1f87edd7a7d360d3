package io.agentworkbench.engine.internal.store;

import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.run.Spend;
import io.agentworkbench.spi.Charge;
import io.agentworkbench.spi.RunIndex;
import io.agentworkbench.spi.RunStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers queries about a file store. No entry is given out before it has been compared with its
 * journal's size and time.
 */
final class FileIndex implements RunIndex {
  private static final Logger LOG = LoggerFactory.getLogger(FileIndex.class);
  private static final int ATTEMPTS = 5;

  private final Path runs;
  private final RunStore store;
  private final IndexKeeper keeper;

  FileIndex(Path runs, RunStore store, IndexKeeper keeper) {
    this.runs = runs;
    this.store = store;
    this.keeper = keeper;
  }

  @Override
  public List<RunSummary> find(RunQuery query) {
    return ask(() -> search(query), journals -> journals.find(query));
  }

  @Override
  public List<String> unreadable() {
    return ask(
        () ->
            keeper.recent(false).stream()
                .filter(IndexNotes.Finding::unreadable)
                .map(IndexNotes.Finding::runId)
                .sorted()
                .toList(),
        RunIndex::unreadable);
  }

  @Override
  public void verify() {
    try {
      if (Files.exists(runs)) {
        keeper.distrust();
      }
    } catch (IOException e) {
      LOG.debug("The index cannot be written", e);
    }
  }

  @Override
  public Map<String, Spend> spend(String label, Instant from, Instant until) {
    return book(true).spend(label, from, until);
  }

  /** Holders append their charges themselves, so a cap need not follow their journals. */
  @Override
  public Spend spend(String label, String value, Instant from) {
    return book(false).spend(label, value, from);
  }

  @Override
  public List<Charge> charges() {
    return book(true).all();
  }

  @Override
  public void add(List<Charge> charges) {
    try {
      keeper.charges.keep(charges);
    } catch (IOException e) {
      throw Disk.failure("store what runs have spent", keeper.charges.file(), e);
    }
  }

  private ChargeBook book(boolean withNotes) {
    try {
      if (Files.notExists(keeper.charges.file()) && Files.isWritable(runs)) {
        verify();
        keeper.charges.append(List.of());
      }
      List<Charge> unwritten =
          ask(
              () -> {
                keeper.checkJournals();
                if (withNotes) {
                  keeper.recent(false);
                }
                return List.of();
              },
              RunIndex::charges);
      ChargeBook book = keeper.charges.book();
      unwritten.forEach(book::add);
      return book;
    } catch (IOException e) {
      throw Disk.failure("read what runs have spent", keeper.charges.file(), e);
    }
  }

  private interface Lookup<T> {
    T run() throws IOException;
  }

  /** A folder that cannot be written, such as a backup, is read whole. */
  private <T> T ask(Lookup<T> indexed, Function<RunIndex, T> otherwise) {
    try {
      for (int attempt = 1; Files.exists(runs); attempt++) {
        try {
          keeper.check();
          return indexed.run();
        } catch (NoSuchFileException | Sealed.BrokenException e) {
          if (attempt == ATTEMPTS) {
            throw e;
          }
          // Before that, another process has most likely just replaced a page.
          if (attempt == ATTEMPTS - 2) {
            keeper.distrust();
          }
        }
      }
    } catch (IOException e) {
      LOG.warn(
          "All journals in {} are read, since their index cannot be used: {}", runs, e.toString());
    }
    return otherwise.apply(MemoryIndex.read(store));
  }

  private List<RunSummary> search(RunQuery query) throws IOException {
    keeper.checkJournals();
    while (true) {
      Search search = new Search(query);
      for (IndexNotes.Finding finding : keeper.recent(false)) {
        search.noted.add(finding.runId());
        if (finding.entry().isPresent()) {
          search.offer(finding.entry().get(), true);
        }
      }
      search.pages();
      for (List<IndexEntry> entries : search.stale.values()) {
        keeper.notes.doubt(entries.getFirst().runId(), entries);
      }
      // Pages that were mended meanwhile may lack what was lost.
      if (search.stale.isEmpty() && !keeper.inDoubt()) {
        return search.found.descendingMap().values().stream().limit(query.limit()).toList();
      }
      keeper.check();
    }
  }

  /** One walk from the latest run back, until a page is full. */
  private final class Search {
    final NavigableMap<String, RunSummary> found = new TreeMap<>();
    final Set<String> noted = new HashSet<>();
    final Map<String, List<IndexEntry>> stale = new HashMap<>();

    private final RunQuery query;
    private final Predicate<BitSet> sieve;
    private final String above;
    private final String below;

    Search(RunQuery query) {
      this.query = query;
      sieve = IndexEntry.sieve(query);
      above = query.above();
      below = query.below();
    }

    void pages() throws IOException {
      int wanted = query.limit();
      for (IndexPages.Leaf leaf : keeper.pages.table().reversed()) {
        if (leaf.first().compareTo(below) < 0 && sieve.test(leaf.tags())) {
          for (IndexEntry entry : keeper.pages.read(leaf, sieve).reversed()) {
            if (!noted.contains(entry.runId()) && offer(entry, false) && --wanted == 0) {
              return;
            }
          }
        }
        if (leaf.first().compareTo(above) <= 0) {
          return;
        }
      }
    }

    /** Whether the run is one for the answer. */
    boolean offer(IndexEntry entry, boolean fresh) throws IOException {
      String position = entry.position();
      if (position.compareTo(below) >= 0 || position.compareTo(above) <= 0) {
        return false;
      }
      String id = entry.runId();
      if (!fresh && !entry.stamp().equals(IndexEntry.stamp(new RunFolder(id, runs.resolve(id))))) {
        stale.computeIfAbsent(id, key -> new ArrayList<>()).add(entry);
        return false;
      }
      RunSummary run = entry.summary();
      if (!query.matches(run)) {
        return false;
      }
      found.put(position, run);
      return true;
    }
  }
}
