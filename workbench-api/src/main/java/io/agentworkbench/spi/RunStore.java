package io.agentworkbench.spi;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.run.RunEvent;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps the journals of runs. Its methods throw {@link io.agentworkbench.run.UnknownRunException}
 * for a run that it does not have, {@link io.agentworkbench.run.ConflictException} for an id that
 * is taken or a run that is held, and {@link WorkbenchException} for a damaged journal or a failed
 * write, each with a message for the user.
 *
 * <p>Only the process that holds a run's {@link Journal} appends to it. Others reach the run
 * through <i>posts</i>: small durable messages, such as a reply or a request to cancel.
 */
public interface RunStore {
  /** Creates a run and takes hold of it. An id that exists is refused. */
  Journal create(String runId);

  /** Takes hold of a run. One that is already held is refused, naming the holder. */
  Journal open(String runId);

  /** Whether anyone, in any process, holds the run now. */
  boolean held(String runId);

  /** The ids of all runs. */
  List<String> runs();

  /** The events whose sequence number is above {@code after}. The run need not be held. */
  List<RunEvent> read(String runId, long after);

  /**
   * Stores a post, atomically and durably, unless the run has one with this key.
   *
   * @param key letters, digits and hyphens
   * @return whether this post was the first
   */
  boolean post(String runId, String key, String text);

  /** A run's posts, by key. */
  Map<String, String> posts(String runId);

  /** Removes a post, if there is one. */
  void removePost(String runId, String key);

  /**
   * Notes, durably, when an engine should take up the run if nobody holds it then, in place of any
   * earlier note; empty removes the note. Any process may call it. If two do at once, either note
   * or both may stay. Only runs that wait for times or signals get one.
   *
   * <p>By default the note is a post. Override this and {@link #wakeTimes} with an index.
   *
   * @param time a whole number of milliseconds, not before 1970
   */
  default void setWakeTime(String runId, Optional<Instant> time) {
    Set<String> earlier = WakePosts.among(posts(runId)).keySet();
    Optional<String> key = time.map(WakePosts::key);
    key.ifPresent(note -> post(runId, note, ""));
    earlier.stream()
        .filter(note -> !key.equals(Optional.of(note)))
        .forEach(note -> removePost(runId, note));
  }

  /**
   * The runs with a {@linkplain #setWakeTime note} for {@code latest} or earlier, each with its
   * earliest. An engine whose workflows wait for times or signals asks once a second.
   */
  default Map<String, Instant> wakeTimes(Instant latest) {
    Map<String, Instant> times = new HashMap<>();
    for (String runId : runs()) {
      try {
        WakePosts.among(posts(runId)).values().stream()
            .filter(time -> !time.isAfter(latest))
            .min(Comparator.naturalOrder())
            .ifPresent(time -> times.put(runId, time));
      } catch (WorkbenchException deletedOrDamaged) {
        // One run must not keep the others asleep.
      }
    }
    return times;
  }

  /**
   * Its index, if it keeps one. Without one, each query reads every journal, spend leaves out
   * deleted runs, and caps on it are refused.
   */
  default Optional<RunIndex> index() {
    return Optional.empty();
  }

  /** A private folder for the run's files, such as the copy of uncommitted work. Made on demand. */
  Path folder(String runId);

  /** Removes a run and its folder. One that is held is refused. */
  void delete(String runId);
}
