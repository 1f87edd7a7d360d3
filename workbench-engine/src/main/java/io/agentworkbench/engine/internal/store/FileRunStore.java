package io.agentworkbench.engine.internal.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.text.StoreRules;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.RunIndex;
import io.agentworkbench.spi.RunStore;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Keeps each run in a folder of its own, around an append-only journal. See docs/journal.md.
 *
 * <p>Calls that end together share one disk sync. A lone writer syncs on its own thread. If a
 * script sees such results in another order than the journal has them, a {@code CallFinished} whose
 * {@code call} ends in {@code @overtaken} records the place of each late one.
 *
 * <p>A second process that would drive a run is refused, with the holder's process id. The holder
 * looks for posts ten times a second.
 */
public final class FileRunStore implements RunStore {
  private final Path runs;
  private final WakeIndex wakes;
  private final IndexKeeper keeper;
  private final FileIndex index;
  private final PostWatcher watcher = new PostWatcher();

  /** A store in the state folder {@code folder}, which is made when the first run is. */
  public FileRunStore(Path folder) {
    runs = folder.toAbsolutePath().resolve("runs");
    wakes = new WakeIndex(runs.resolveSibling("wakes"));
    keeper = new IndexKeeper(runs, this);
    index = new FileIndex(runs, this, keeper);
  }

  @Override
  public Journal create(String runId) {
    RunFolder run = locate(runId);
    if (run.exists()) {
      throw StoreRules.taken(runId);
    }
    return attempt(
        "create",
        run,
        () -> {
          Disk.makeFolder(runs);
          keeper.watch.own(() -> Disk.makeUnsynced(run.root()));
          return journal(run, true);
        });
  }

  @Override
  public Journal open(String runId) {
    RunFolder run = locate(runId).required();
    return attempt("open", run, () -> journal(run, false));
  }

  @Override
  public boolean held(String runId) {
    RunFolder run = locate(runId);
    try {
      return run.exists() && RunLock.taken(run);
    } catch (IOException e) {
      if (run.exists()) {
        throw Disk.failure("look at run '" + runId + "'", run.root(), e);
      }
      return false;
    }
  }

  @Override
  public List<String> runs() {
    try {
      return Disk.list(runs).stream()
          .filter(name -> StoreRules.isRunId(name) && locate(name).exists())
          .toList();
    } catch (IOException e) {
      throw Disk.failure("list the runs", runs, e);
    }
  }

  @Override
  public List<RunEvent> read(String runId, long after) {
    RunFolder run = locate(runId);
    try {
      return JournalReader.read(run, new Blobs(run.blobs()), after).events();
    } catch (WorkbenchException e) {
      // A new holder may have replaced a torn end under our eyes. Real damage is there again.
      return JournalReader.read(run, new Blobs(run.blobs()), after).events();
    }
  }

  @Override
  public boolean post(String runId, String key, String text) {
    RunFolder run = locate(runId).required();
    Path file = run.posts().resolve(StoreRules.postKey(key));
    boolean first =
        attempt(
            "post to",
            run,
            () -> {
              Disk.makeFolder(run.posts());
              boolean published = Disk.publish(file, Lines.write(TextNode.valueOf(text)));
              Disk.syncFolder(run.posts());
              return published;
            });
    if (first) {
      watcher.posted(run);
    }
    return first;
  }

  @Override
  public Map<String, String> posts(String runId) {
    RunFolder run = locate(runId).required();
    return attempt(
        "read the posts to",
        run,
        () -> {
          Map<String, String> posts = new TreeMap<>();
          for (String key : Disk.list(run.posts())) {
            if (StoreRules.isPostKey(key)) {
              readPost(run, key).ifPresent(text -> posts.put(key, text));
            }
          }
          return Collections.unmodifiableMap(posts);
        });
  }

  @Override
  public void removePost(String runId, String key) {
    RunFolder run = locate(runId).required();
    try {
      if (Files.deleteIfExists(run.posts().resolve(StoreRules.postKey(key)))) {
        Disk.syncFolder(run.posts());
      }
    } catch (IOException e) {
      throw Disk.failure("remove a post to run '" + runId + "'", run.posts(), e);
    }
  }

  @Override
  public void setWakeTime(String runId, Optional<Instant> time) {
    locate(runId).required();
    try {
      wakes.set(runId, time);
    } catch (IOException e) {
      throw Disk.failure("note when run '" + runId + "' goes on", wakes.folder(), e);
    }
  }

  @Override
  public Map<String, Instant> wakeTimes(Instant latest) {
    try {
      return wakes.upTo(latest);
    } catch (IOException e) {
      throw Disk.failure("list the runs that are due", wakes.folder(), e);
    }
  }

  @Override
  public Optional<RunIndex> index() {
    return Optional.of(index);
  }

  @Override
  public Path folder(String runId) {
    RunFolder run = locate(runId).required();
    return attempt("make the folder of", run, () -> Disk.makeFolder(run.files()));
  }

  @Override
  public void delete(String runId) {
    RunFolder run = locate(runId).required();
    try {
      RunLock hold = RunLock.take(run);
      try (hold) {
        keeper.deleting(run, readable(runId));
        wakes.set(runId, Optional.empty());
        Disk.remove(run.files());
        Disk.remove(run.journal());
        for (String name : Disk.list(run.root())) {
          if (!run.root().resolve(name).equals(run.lock())) {
            Disk.remove(run.root().resolve(name));
          }
        }
        Files.delete(run.lock());
      }
      keeper.watch.own(() -> Files.deleteIfExists(run.root()));
      keeper.tidy();
    } catch (DirectoryNotEmptyException e) {
      // The run is gone, and someone is already making another with its id.
    } catch (IOException e) {
      throw Disk.failure("delete run '" + runId + "'", run.root(), e);
    }
  }

  @Override
  public String toString() {
    return "the journals in " + runs;
  }

  private List<RunEvent> readable(String runId) {
    try {
      return read(runId, 0);
    } catch (WorkbenchException damaged) {
      return List.of();
    }
  }

  private Journal journal(RunFolder run, boolean create) throws IOException {
    RunLock hold = RunLock.take(run);
    try {
      if (create) {
        initialise(run);
      }
      return new FileJournal(run, hold, watcher, keeper);
    } catch (IOException | RuntimeException | Error e) {
      hold.close();
      throw e;
    }
  }

  private void initialise(RunFolder run) throws IOException {
    if (run.exists()) {
      throw StoreRules.taken(run.id());
    }
    // An interrupted deletion may have left replies, which must not reach the new run.
    Disk.remove(run.posts());
    Disk.publish(run.journal(), Lines.header());
    // Also syncs the journal's name.
    Disk.makeFolder(run.files());
    // Last, when a journalling file system has most likely committed the name already.
    Disk.syncFolder(runs);
  }

  private static Optional<String> readPost(RunFolder run, String key) throws IOException {
    Path file = run.posts().resolve(key);
    try {
      return Optional.of(Lines.parse(Files.readAllBytes(file)).asText());
    } catch (NoSuchFileException removedMeanwhile) {
      return Optional.empty();
    } catch (JsonProcessingException e) {
      throw new WorkbenchException(
          "A post to run '%s' is damaged: %s. Remove that file, then reply or cancel again."
              .formatted(run.id(), file),
          e);
    }
  }

  private RunFolder locate(String runId) {
    return new RunFolder(runId, runs.resolve(StoreRules.runId(runId)));
  }

  private interface Io<T> {
    T run() throws IOException;
  }

  private static <T> T attempt(String verb, RunFolder run, Io<T> action) {
    try {
      return action.run();
    } catch (IOException e) {
      throw Disk.failure(verb + " run '" + run.id() + "'", run.root(), e);
    }
  }
}
