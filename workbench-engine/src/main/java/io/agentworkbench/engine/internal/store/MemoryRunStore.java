package io.agentworkbench.engine.internal.store;

import io.agentworkbench.internal.text.StoreRules;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.UnknownRunException;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.RunIndex;
import io.agentworkbench.spi.RunStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Keeps runs for as long as this object lives. Only their folders, if asked for, are on disk. */
public final class MemoryRunStore implements RunStore {
  private final Map<String, Run> runs = new ConcurrentHashMap<>();
  private final MemoryIndex index = new MemoryIndex();

  @Override
  public Journal create(String runId) {
    Run run = new Run(StoreRules.runId(runId), index);
    Journal journal = run.hold();
    if (runs.putIfAbsent(runId, run) != null) {
      throw StoreRules.taken(runId);
    }
    return journal;
  }

  @Override
  public Journal open(String runId) {
    return find(runId).hold();
  }

  @Override
  public boolean held(String runId) {
    Run run = runs.get(StoreRules.runId(runId));
    return run != null && run.holder.get() != null;
  }

  @Override
  public List<String> runs() {
    return runs.keySet().stream().sorted().toList();
  }

  @Override
  public List<RunEvent> read(String runId, long after) {
    return find(runId).read(after);
  }

  @Override
  public boolean post(String runId, String key, String text) {
    Run run = find(runId);
    if (run.posts.putIfAbsent(StoreRules.postKey(key), text) != null) {
      return false;
    }
    Held holder = run.holder.get();
    if (holder != null) {
      holder.listeners.tell();
    }
    return true;
  }

  @Override
  public Map<String, String> posts(String runId) {
    return Collections.unmodifiableMap(new TreeMap<>(find(runId).posts));
  }

  @Override
  public void removePost(String runId, String key) {
    find(runId).posts.remove(StoreRules.postKey(key));
  }

  @Override
  public Optional<RunIndex> index() {
    return Optional.of(index);
  }

  @Override
  public Path folder(String runId) {
    Run run = find(runId);
    run.folderLock.lock();
    try {
      if (run.folder == null) {
        run.folder = Files.createTempDirectory("workbench-run-");
      }
      return run.folder;
    } catch (IOException e) {
      throw Disk.failure(
          "make the folder of run '" + runId + "'",
          Path.of(System.getProperty("java.io.tmpdir")),
          e);
    } finally {
      run.folderLock.unlock();
    }
  }

  @Override
  public void delete(String runId) {
    Run run = find(runId);
    // Never given up on success, so that nobody can open the run that is being removed.
    Journal hold = run.hold();
    Path folder = run.folder;
    if (folder != null) {
      try {
        Disk.remove(folder);
      } catch (IOException e) {
        hold.close();
        throw Disk.failure("delete run '" + runId + "'", folder, e);
      }
    }
    run.unlist();
    runs.remove(runId);
  }

  private Run find(String runId) {
    Run run = runs.get(runId);
    if (run == null) {
      throw new UnknownRunException(
          "There is no run '%s' in this in-memory store.".formatted(StoreRules.runId(runId)));
    }
    return run;
  }

  private static final class Run {
    final String id;
    final Map<String, String> posts = new ConcurrentHashMap<>();
    final AtomicReference<@Nullable Held> holder = new AtomicReference<>();
    final ReentrantLock folderLock = new ReentrantLock();
    volatile @Nullable Path folder;
    private final List<RunEvent> events = new ArrayList<>();

    private final Digest digest = new Digest(null);
    private final MemoryIndex index;

    Run(String id, MemoryIndex index) {
      this.id = id;
      this.index = index;
    }

    synchronized void unlist() {
      digest.summary().ifPresent(index::remove);
    }

    Journal hold() {
      Held journal = new Held(this);
      if (!holder.compareAndSet(null, journal)) {
        throw StoreRules.heldHere(id);
      }
      journal.history = read(0);
      return journal;
    }

    synchronized void add(RunEvent event) {
      StoreRules.requireNext(event, events.size());
      events.add(event);
      digest.add(event).ifPresent(charge -> index.add(List.of(charge)));
      if (event.sequence() == 1) {
        index.put(digest);
      }
    }

    synchronized List<RunEvent> read(long after) {
      return List.copyOf(events.subList(Math.clamp(after, 0, events.size()), events.size()));
    }
  }

  private static final class Held implements Journal {
    final PostListeners listeners = new PostListeners();
    private final Run run;
    private List<RunEvent> history = List.of();

    Held(Run run) {
      this.run = run;
    }

    @Override
    public List<RunEvent> history() {
      return history;
    }

    @Override
    public void append(RunEvent event) {
      if (!equals(run.holder.get())) {
        throw StoreRules.closed(run.id);
      }
      run.add(event);
    }

    @Override
    public void sync() {}

    @Override
    public void onPost(Runnable listener) {
      listeners.add(listener);
    }

    @Override
    public void close() {
      run.holder.compareAndSet(this, null);
    }
  }
}
