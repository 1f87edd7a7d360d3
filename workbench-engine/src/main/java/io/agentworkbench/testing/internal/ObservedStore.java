package io.agentworkbench.testing.internal;

import io.agentworkbench.run.RunEvent;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.RunIndex;
import io.agentworkbench.spi.RunStore;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** A store whose journals report each write, so that a test can count, fail or stop it. */
public record ObservedStore(RunStore real, Tap tap) implements RunStore {
  /** Called around the real operations. An exception takes the place of what follows. */
  public interface Tap {
    void appending(RunEvent event);

    /** All events up to this sequence number are durable. */
    default void synced(long sequence) {}
  }

  @Override
  public Journal create(String runId) {
    return tapped(real.create(runId));
  }

  @Override
  public Journal open(String runId) {
    return tapped(real.open(runId));
  }

  private Journal tapped(Journal journal) {
    AtomicLong appended = new AtomicLong(journal.history().size());
    return new Journal() {
      @Override
      public List<RunEvent> history() {
        return journal.history();
      }

      @Override
      public void append(RunEvent event) {
        tap.appending(event);
        journal.append(event);
        appended.set(event.sequence());
      }

      @Override
      public void sync() {
        long sequence = appended.get();
        journal.sync();
        tap.synced(sequence);
      }

      @Override
      public void onPost(Runnable listener) {
        journal.onPost(listener);
      }

      @Override
      public void close() {
        journal.close();
      }
    };
  }

  @Override
  public boolean held(String runId) {
    return real.held(runId);
  }

  @Override
  public List<String> runs() {
    return real.runs();
  }

  @Override
  public List<RunEvent> read(String runId, long after) {
    return real.read(runId, after);
  }

  @Override
  public boolean post(String runId, String key, String text) {
    return real.post(runId, key, text);
  }

  @Override
  public Map<String, String> posts(String runId) {
    return real.posts(runId);
  }

  @Override
  public void removePost(String runId, String key) {
    real.removePost(runId, key);
  }

  @Override
  public void setWakeTime(String runId, Optional<Instant> time) {
    real.setWakeTime(runId, time);
  }

  @Override
  public Map<String, Instant> wakeTimes(Instant latest) {
    return real.wakeTimes(latest);
  }

  @Override
  public Optional<RunIndex> index() {
    return real.index();
  }

  @Override
  public Path folder(String runId) {
    return real.folder(runId);
  }

  @Override
  public void delete(String runId) {
    real.delete(runId);
  }
}
