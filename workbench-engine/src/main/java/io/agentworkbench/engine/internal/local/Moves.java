package io.agentworkbench.engine.internal.local;

import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import com.google.common.io.MoreFiles;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.Moved;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.engine.internal.perform.FolderArtifacts;
import io.agentworkbench.engine.internal.process.ProcessGroup;
import io.agentworkbench.engine.internal.store.MemoryIndex;
import io.agentworkbench.engine.internal.workspace.RunFiles;
import io.agentworkbench.run.Artifact;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.UnknownRunException;
import io.agentworkbench.spi.ArtifactStore;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.RunStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Moves runs from one store to another. Both copies are held and marked while one is made, and no
 * engine drives a marked run. The new copy loses its mark once it is verified, and only then is the
 * old one deleted. So at most one can go on at any time, and a second attempt sees how far the
 * first came.
 */
public final class Moves {
  private static final String MARK = "moving";
  private static final String LEAVING = "leaving";
  private static final String ARRIVING = "arriving";

  /** On the old copy, from just before the new one may go on. It names the new one's store. */
  private static final String MOVED = "moved";

  private static final Instant EVER = Instant.parse("9999-12-31T23:59:59Z");

  private final Engine source;
  private final Engine target;
  private final RunStore from;
  private final RunStore to;

  public Moves(Engine source, Engine target) {
    this.source = source;
    this.target = target;
    from = source.store();
    to = target.store();
  }

  /** Refuses a run that is between two stores. */
  public static void requireAtRest(RunStore store, String id) {
    if (store.posts(id).containsKey(MARK)) {
      throw new ConflictException(
          "Run '%s' is being moved to another store. Wait for that or, if the move was cut short, repeat it."
              .formatted(id));
    }
  }

  public Moved all() {
    Moved moved = some(from.runs());
    // Those of deleted runs too, or the move would reset their caps.
    to.index().ifPresent(index -> index.add(MemoryIndex.of(from).charges()));
    return moved;
  }

  public Moved some(List<String> ids) {
    Map<String, Instant> wakeTimes = from.wakeTimes(EVER);
    List<String> moved = new ArrayList<>();
    Map<String, String> left = new LinkedHashMap<>();
    for (String id : new LinkedHashSet<>(ids)) {
      try {
        move(id, Optional.ofNullable(wakeTimes.get(id)));
        moved.add(id);
      } catch (WorkbenchException e) {
        left.put(id, String.valueOf(e.getMessage()));
      } catch (IOException | UncheckedIOException e) {
        left.put(id, "The files of run '" + id + "' cannot be copied: " + e + ".");
      }
    }
    return new Moved(moved, left);
  }

  private void move(String id, Optional<Instant> wakeTime) throws IOException {
    Set<String> carried;
    try (Journal original = from.open(id)) {
      List<RunEvent> history = original.history();
      Ledger run = Ledger.of(id, history);
      String mark = from.posts(id).get(MARK);
      if (ARRIVING.equals(mark)) {
        throw new ConflictException(
            "Run '" + id + "' has not wholly arrived here. Repeat the move that brought it.");
      }
      if (mark == null) {
        requireMovable(id);
      } else {
        requireSameTarget(id);
      }
      // Holding both also proves that the stores are two.
      Journal copy = hold(id);
      try (copy) {
        List<RunEvent> there = copy.history();
        if (there.isEmpty() || ARRIVING.equals(to.posts(id).get(MARK))) {
          carried = fill(run, history, copy, wakeTime);
        } else if (mark != null && to.posts(id).get(MARK) == null && begins(there, history)) {
          // Once it has gone on there, it may have used up posts that are still here.
          carried = there.size() == history.size() ? Set.of() : from.posts(id).keySet();
        } else {
          throw taken(id);
        }
        from.post(id, MOVED, to.toString());
        to.removePost(id, MARK);
      } catch (Abandoned e) {
        // The old copy first, as the other store may be down.
        from.removePost(id, MOVED);
        from.removePost(id, MARK);
        to.delete(id);
        throw e.reason(id);
      }
    }
    // From someone who had found the run unmarked just before.
    Set<String> known = Sets.union(carried, to.posts(id).keySet());
    if (!known.containsAll(carry(id, known)) && !Ledger.of(id, to.read(id, 0)).ended()) {
      to.setWakeTime(id, Optional.of(Instant.EPOCH));
    }

    from.delete(id);
  }

  /** A second new copy would repeat all that the first has done since. */
  private void requireSameTarget(String id) {
    String earlier = from.posts(id).get(MOVED);
    if (earlier != null) {
      try {
        to.read(id, 0);
      } catch (UnknownRunException notThere) {
        throw new ConflictException(
            "Run '%s' has been copied to %s, where it may have gone on. Repeat that move, or delete the run here."
                .formatted(id, earlier));
      }
    }
  }

  private void requireMovable(String id) throws IOException {
    Optional<Path> rooted = RunFiles.rooted(from.folder(id));
    if (rooted.isPresent()) {
      throw new ConflictException(
          "Run '%s' works in %s, which cannot change its place. Move it once it has delivered its change."
              .formatted(id, rooted.get()));
    }
  }

  private Journal hold(String id) {
    try {
      return to.create(id);
    } catch (ConflictException exists) {
      if (to.held(id)) {
        throw new ConflictException(
            "Run '%s' is held in %s. Check that this is another store, and repeat the move once the run rests."
                .formatted(id, to));
      }
      return to.open(id);
    }
  }

  private ConflictException taken(String id) {
    return new ConflictException(
        "There is another run '%s' in %s. Delete one of the two.".formatted(id, to));
  }

  /** A copy that has failed, and that nobody can have used. */
  private static final class Abandoned extends Exception {
    private static final long serialVersionUID = 1;

    Abandoned(Exception cause) {
      super(cause);
    }

    WorkbenchException reason(String id) {
      return new WorkbenchException(
          "Run '%s' stays as it was, since it could not be copied: %s".formatted(id, getMessage()),
          this);
    }
  }

  /** Gives the keys of the posts that it has copied. */
  private Set<String> fill(
      Ledger run, List<RunEvent> history, Journal copy, Optional<Instant> wakeTime)
      throws Abandoned, IOException {
    String id = run.runId();
    if (!begins(history, copy.history())) {
      throw taken(id);
    }
    Path folder = from.folder(id);
    if (!MoreFiles.listFiles(folder).isEmpty() && Files.isSameFile(folder, to.folder(id))) {
      throw new ConflictException(
          "Both stores keep the files of run '%s' in %s. Give one of them another folder."
              .formatted(id, folder));
    }
    try {
      to.post(id, MARK, ARRIVING);
      from.post(id, MARK, LEAVING);
      if (!run.ended()) {
        copy.lease().ifPresent(lease -> Ties.check(lease, run.start(), history));
      }
      history.subList(copy.history().size(), history.size()).forEach(copy::append);
      copy.sync();
      files(id, history);
      Set<String> posts = carry(id, Set.of());
      Optional<Instant> due = due(run, wakeTime);
      if (due.isPresent()) {
        to.setWakeTime(id, due);
      }
      List<RunEvent> stored = to.read(id, 0);
      Map<String, String> posted = new HashMap<>(from.posts(id));
      posted.keySet().retainAll(posts);
      if (stored.size() != history.size()
          || !begins(stored, history)
          || !to.posts(id).entrySet().containsAll(posted.entrySet())) {
        throw new IOException("the other store gave back something else than it was given.");
      }
      if (run.ended() && target.shares()) {
        // Its posts have made it due, which it would stay if no instance has its version.
        to.setWakeTime(id, Optional.empty());
      }
      return posts;
    } catch (IOException | UncheckedIOException | WorkbenchException e) {
      throw new Abandoned(e);
    }
  }

  /** The time noted may be out of date by now. One that is too early only has the run looked at. */
  private Optional<Instant> due(Ledger run, Optional<Instant> noted) {
    if (run.ended() || !run.waits().used()) {
      return noted;
    }
    if (!SignalPosts.among(from.posts(run.runId())).isEmpty()) {
      return Optional.of(Instant.EPOCH);
    }
    return Stream.concat(
            noted.stream(),
            run
                .nextTime()
                .map(time -> Comparators.max(Comparators.min(time, EVER), Instant.EPOCH))
                .map(time -> time.plusNanos(999_999).truncatedTo(ChronoUnit.MILLIS))
                .stream())
        .min(Comparator.naturalOrder());
  }

  /** Copies the posts other than those, and gives the keys of all. */
  private Set<String> carry(String id, Set<String> done) {
    Map<String, String> posts = new HashMap<>(from.posts(id));
    posts.remove(MARK);
    posts.remove(MOVED);
    posts.forEach(
        (key, text) -> {
          if (!done.contains(key)) {
            to.post(id, key, text);
          }
        });
    return posts.keySet();
  }

  private void files(String id, List<RunEvent> history) throws IOException {
    Path folder = from.folder(id);
    // Nobody could find them once their notes are elsewhere.
    ProcessGroup.endAbandoned(folder);
    ArtifactStore artifacts = source.services().artifacts();
    Path own = FolderArtifacts.in(folder);
    boolean inFolder = artifacts instanceof FolderArtifacts;
    RunFiles.copy(folder, () -> to.folder(id), inFolder ? Set.of(own) : Set.of());
    for (String path : inFolder ? filesIn(own) : saved(history)) {
      byte[] content = artifacts.read(id, path);
      target.services().artifacts().write(id, path, content);
      if (!Arrays.equals(content, target.services().artifacts().read(id, path))) {
        throw new IOException("the copy of its artifact '" + path + "' differs.");
      }
    }
  }

  private static List<String> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> folder.relativize(file).toString())
          .toList();
    }
  }

  private static Set<String> saved(List<RunEvent> history) {
    Set<String> paths = new TreeSet<>();
    for (RunEvent entry : history) {
      if (entry.event() instanceof Event.ArtifactSaved(Artifact saved) && !saved.inWorkspace()) {
        paths.add(saved.path());
      }
    }
    return paths;
  }

  /** By their text, in which the order of fields and every digit count. */
  private static boolean begins(List<RunEvent> events, List<RunEvent> start) {
    return events.size() >= start.size()
        && IntStream.range(0, start.size())
            .allMatch(
                i -> events.get(i).toJson().toString().equals(start.get(i).toJson().toString()));
  }
}
