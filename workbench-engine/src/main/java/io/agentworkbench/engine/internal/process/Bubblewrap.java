package io.agentworkbench.engine.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.CommandResult;
import io.agentworkbench.internal.process.Detached;
import io.agentworkbench.spi.Bounds;
import io.agentworkbench.spi.Bounds.Access;
import io.agentworkbench.spi.Launcher;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Confines processes on Linux. Each gets a view of the files and a set of processes of its own. */
public record Bubblewrap(List<Overlay> overlays) implements Launcher {
  /**
   * Shows folders at {@code target}, each over the one before it.
   *
   * @param changes keeps what is written there. Without, that is in memory and ends with the
   *     process
   */
  public record Overlay(List<Path> layers, Optional<Path> changes, Path target) {}

  private static final Optional<Path> PROGRAM = Detached.find("bwrap", Path.of(""));
  private static final Supplier<Optional<String>> PROBLEM = Suppliers.memoize(Bubblewrap::probe);

  /** It takes 9,000 arguments at most. A path that gets no link is merely absent. */
  private static final int MOST_LINKS = 2_000;

  /**
   * What root needs to work on files of any owner, and to start a sandbox inside this one. None of
   * them lifts a mount.
   */
  private static final List<String> KEPT_BY_ROOT =
      List.of("CAP_CHOWN", "CAP_DAC_OVERRIDE", "CAP_FOWNER", "CAP_SETFCAP");

  /** Linux ends a sandbox with the thread that started it, so that thread must last. */
  private static final ExecutorService PARENT =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().name("workbench-sandbox").daemon().factory());

  /** Why it does not work here, and how to mend that. It is found out once, by trying. */
  public static Optional<String> problem() {
    return PROBLEM.get();
  }

  /** Whether a result is bubblewrap's own complaint, so that the program never ran. */
  public static boolean refused(CommandResult result) {
    return result.exitCode() == 1 && result.output().matches("bwrap: .*\n");
  }

  @Override
  public Process start(ProcessBuilder process, Bounds bounds) throws IOException {
    List<String> command = process.command();
    Path folder =
        Optional.ofNullable(process.directory()).map(File::toPath).orElse(Path.of("")).toRealPath();
    List<String> wrapped = options(bounds);

    // They could load the checkout's libraries into bubblewrap itself, which is outside.
    for (String name : List.copyOf(process.environment().keySet())) {
      if (name.startsWith("LD_")) {
        Collections.addAll(wrapped, "--setenv", name, process.environment().remove(name));
      }
    }
    Collections.addAll(wrapped, "--chdir", folder.toString(), "--");
    wrapped.add(
        Detached.find(command.getFirst(), folder).map(Path::toString).orElse(command.getFirst()));
    wrapped.addAll(command.subList(1, command.size()));
    try {
      return Uninterruptibles.getUninterruptibly(
          PARENT.submit(() -> Launcher.here(process.command(wrapped))));
    } catch (ExecutionException e) {
      throw new IOException(requireNonNull(e.getCause()).getMessage(), e);
    } finally {
      process.command(command);
    }
  }

  private static void mount(Overlay overlay, Bounds bounds, List<String> options)
      throws IOException {
    overlay.layers.forEach(layer -> Collections.addAll(options, "--overlay-src", layer.toString()));
    Access around =
        bounds.paths().reversed().entrySet().stream()
            .filter(entry -> overlay.target.startsWith(entry.getKey()))
            .findFirst()
            .map(Map.Entry::getValue)
            .orElse(Access.WRITE);
    Path changes = overlay.changes.orElse(null);
    if (changes == null) {
      options.add("--tmp-overlay");
    } else if (around == Access.WRITE) {
      // Each mount needs a working folder to itself.
      Path work = Files.createTempDirectory(changes.getParent(), "work");
      Collections.addAll(options, "--overlay", changes.toString(), work.toString());
    } else {
      Collections.addAll(options, "--overlay-src", changes.toString(), "--ro-overlay");
    }
    options.add(overlay.target.toString());
  }

  private List<String> options(Bounds bounds) throws IOException {
    List<String> options = new ArrayList<>(List.of(PROGRAM.orElseThrow().toString()));
    Collections.addAll(
        options,
        "--die-with-parent",
        "--new-session",
        "--unshare-pid",
        "--unshare-ipc",
        "--cap-drop",
        "ALL");

    if (!bounds.network()) {
      options.add("--unshare-net");
    }
    boolean open = bounds.paths().get(Path.of("/")) == Access.WRITE;
    Collections.addAll(
        options, open ? "--bind" : "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc");
    if (Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0)) {
      KEPT_BY_ROOT.forEach(capability -> Collections.addAll(options, "--cap-add", capability));
      // Root needs no capability to change the kernel's settings.
      Collections.addAll(options, "--ro-bind", "/proc/sys", "/proc/sys");
    }
    List<String> sealing = new ArrayList<>();
    Map<Path, Overlay> unmounted = new LinkedHashMap<>(Maps.uniqueIndex(overlays, Overlay::target));
    for (Path path : Maps.filterKeys(bounds.paths(), any -> any.getParent() != null).keySet()) {
      Access access = bounds.paths().get(path);
      String name = path.toString();
      if (access == Access.WRITE && unmounted.containsKey(path)) {
        // In its turn, or it would cover what is hidden inside it.
        mount(requireNonNull(unmounted.remove(path)), bounds, options);
      } else if (access != Access.HIDDEN && access != Access.TEMPORARY) {
        String bind =
            access == Access.READ
                ? "--ro-bind-try"
                : path.startsWith("/dev") ? "--dev-bind-try" : "--bind-try";
        Collections.addAll(options, bind, name, name);
      } else if (Files.isDirectory(path)) {
        Collections.addAll(options, "--tmpfs", name);
        if (access == Access.HIDDEN) {
          Collections.addAll(sealing, "--remount-ro", name);
        }
      } else if (Files.exists(path)) {
        Collections.addAll(options, "--dev-bind", "/dev/null", name);
      }
    }
    bounds.links().entrySet().stream()
        .limit(MOST_LINKS)
        .forEach(
            link ->
                Collections.addAll(
                    options, "--symlink", link.getValue().toString(), link.getKey().toString()));
    options.addAll(sealing);
    for (Overlay overlay : unmounted.values()) {
      mount(overlay, bounds, options);
    }
    return options;
  }

  private static Optional<String> probe() {
    if (!System.getProperty("os.name").equals("Linux")) {
      return Optional.of(
          "bubblewrap works only on Linux. Run Workbench in a Linux virtual machine to have it.");
    }
    if (PROGRAM.isEmpty()) {
      return Optional.of(
          "bubblewrap is not on the PATH. Install it, as with `apt install bubblewrap`.");
    }
    return new Bubblewrap(List.of())
        .complaint()
        .map(
            said ->
                "bubblewrap does not start ("
                    + said
                    + "). It needs user namespaces: on Ubuntu 24.04, give bwrap an AppArmor profile with 'userns'; in a container, allow namespaces and a new /proc.");
  }

  /** An older bubblewrap has no overlays, and not every disk can hold one's changes. */
  public static boolean canMount(List<Overlay> overlays) {
    return new Bubblewrap(overlays).complaint().isEmpty();
  }

  private Optional<String> complaint() {
    try {
      Process trial =
          start(
              new ProcessBuilder("/bin/sh", "-c", ":")
                  .directory(new File("/"))
                  .redirectErrorStream(true),
              new Bounds(new TreeMap<>(), Map.of(), true));
      // Not by the end of its output, which comes only once Linux has synced an overlay's disk.
      try (InputStream said = trial.getInputStream()) {
        return trial.onExit().join().exitValue() == 0
            ? Optional.empty()
            : Optional.of(new String(said.readAllBytes(), UTF_8).strip());
      }
    } catch (IOException e) {
      return Optional.of(e.toString());
    }
  }
}
