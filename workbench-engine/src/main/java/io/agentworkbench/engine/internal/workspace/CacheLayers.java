package io.agentworkbench.engine.internal.workspace;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import io.agentworkbench.engine.internal.process.Bubblewrap;
import io.agentworkbench.engine.internal.process.Bubblewrap.Overlay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/**
 * Keeps what confined processes write in the user's build caches in the run's folder. So the user's
 * own builds never see it, and a check never sees what an agent has put there.
 *
 * @param base what the run's start has fetched, before an agent had any part in the tree. Everyone
 *     sees that
 * @param own where these processes write
 * @param needed whether a later process may need what they write
 */
public record CacheLayers(Path base, Path own, boolean needed) {
  /** Starts a process with these overlays. */
  public interface Start {
    Process with(List<Overlay> overlays) throws IOException;
  }

  private record Trial(Path cache, Optional<Path> disk) {}

  private static final Cache<Trial, Boolean> WORKS =
      CacheBuilder.newBuilder().maximumSize(1_024).build();

  /** Two processes that write to one layer would each find the other's files stale. */
  private static final Map<Path, Process> WRITERS = new HashMap<>();

  private static final Lock LOCK = new ReentrantLock();

  /** For programs that run nothing but the user's own code. */
  public static CacheLayers ofStart(Path runFolder) throws IOException {
    return of(runFolder, "start", true);
  }

  public static CacheLayers ofAgents(Path runFolder) throws IOException {
    return of(runFolder, "agents", false);
  }

  public static CacheLayers ofCommands(Path runFolder) throws IOException {
    return of(runFolder, "commands", true);
  }

  /** The agent's code runs in a clean copy too, so what that writes goes with the copy. */
  public static CacheLayers ofCopy(Path runFolder, TreeCopy copy) throws IOException {
    CacheLayers start = ofStart(runFolder);
    return copy.isUnchanged()
        ? start
        : new CacheLayers(start.base, copy.home().resolve("caches"), true);
  }

  private static CacheLayers of(Path runFolder, String name, boolean needed) throws IOException {
    Path home = RunFolder.of(runFolder).caches();
    return new CacheLayers(home.resolve("start"), home.resolve(name), needed);
  }

  /** A cache over which no overlay can be mounted gets none, and so is written itself. */
  public Process start(List<Path> caches, Start start) throws IOException {
    List<Path> onDisk = mountable(caches, true);
    List<Path> inMemory =
        needed
            ? List.of()
            : mountable(caches.stream().filter(cache -> !onDisk.contains(cache)).toList(), false);
    return Disk.locked(
        LOCK,
        () -> {
          WRITERS.values().removeIf(writer -> !writer.isAlive());
          int number = 0;
          while (WRITERS.containsKey(layer(own, number))) {
            number++;
          }
          Path layer = layer(own, number);
          List<Overlay> overlays = new ArrayList<>();
          for (Path cache : onDisk) {
            Stream<Path> between =
                Stream.of(layer(base, 0), layer(own, 0))
                    .distinct()
                    .filter(other -> !other.equals(layer))
                    .map(other -> changes(other, cache))
                    .filter(Files::isDirectory);
            overlays.add(
                new Overlay(
                    Stream.concat(Stream.of(cache), between).toList(),
                    Optional.of(Files.createDirectories(changes(layer, cache))),
                    cache));
          }
          inMemory.forEach(
              cache -> overlays.add(new Overlay(List.of(cache), Optional.empty(), cache)));
          Process process = start.with(overlays);
          WRITERS.put(layer, process);
          return process;
        });
  }

  /** It is found out by trying, once for each cache and folder of runs. */
  private List<Path> mountable(List<Path> caches, boolean onDisk) throws IOException {
    Optional<Path> disk =
        onDisk ? Optional.of(base.resolve("../../..").normalize()) : Optional.empty();
    Map<Trial, Boolean> works =
        new HashMap<>(
            WORKS.getAllPresent(Lists.transform(caches, cache -> new Trial(cache, disk))));
    List<Overlay> untried = new ArrayList<>();
    for (Path cache : caches) {
      if (!works.containsKey(new Trial(cache, disk))) {
        Path changes = changes(base.resolveSibling("trial"), cache);
        untried.add(
            new Overlay(
                List.of(cache),
                onDisk ? Optional.of(Files.createDirectories(changes)) : Optional.empty(),
                cache));
      }
    }
    boolean all = untried.isEmpty() || Bubblewrap.canMount(untried);
    for (Overlay overlay : untried) {
      works.put(new Trial(overlay.target(), disk), all || Bubblewrap.canMount(List.of(overlay)));
    }
    WORKS.putAll(works);
    return caches.stream()
        .filter(cache -> works.getOrDefault(new Trial(cache, disk), false))
        .toList();
  }

  private static Path layer(Path folder, int number) {
    return folder.resolve(Integer.toString(number));
  }

  private static Path changes(Path layer, Path cache) {
    return layer.resolve(Disk.hash(Names.encode(Names.of(cache)))).resolve("changes");
  }
}
