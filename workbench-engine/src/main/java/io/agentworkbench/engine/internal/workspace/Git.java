package io.agentworkbench.engine.internal.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.agentworkbench.spi.Launcher;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Calls the git program. Its output goes to files, so no pipe can fill up and no thread is needed.
 */
public final class Git {
  /** Writes a program's standard input. */
  interface Input {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Reads a program's standard output. */
  interface Reader<T> {
    T read(Path output) throws IOException;
  }

  /** Git ran, and said no. */
  public static final class Refusal extends IOException {
    private static final long serialVersionUID = 1;
    final int exitCode;

    Refusal(int exitCode, String message) {
      super(message);
      this.exitCode = exitCode;
    }
  }

  private static final String WITHOUT_SETTINGS = "GIT_CONFIG_NOSYSTEM";
  private static final Pattern SETTINGS =
      Pattern.compile(
          "GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_.*|VALUE_.*)|CEILING_DIRECTORIES"
              + "|DISCOVERY_ACROSS_FILESYSTEM|EXEC_PATH|LFS_.*|SSH.*|SSL_.*|ASKPASS|(AUTHOR|COMMITTER)_(NAME|EMAIL))");

  private final Path folder;
  private final Map<String, String> environment;
  private final List<String> options;

  private Git(Path folder, Map<String, String> environment, List<String> options) {
    this.folder = folder;
    this.environment = environment;
    this.options = options;
  }

  /** Git with the user's settings, but none that runs a hook or writes on the side. */
  public static Git in(Path folder) {
    return new Git(folder, Map.of(), List.of())
        .variable("LC_ALL", "C")
        .variable("GIT_OPTIONAL_LOCKS", "0")
        .variable("GIT_TERMINAL_PROMPT", "0")
        .setting("core.fsmonitor", "")
        .setting("core.untrackedCache", "false")
        .setting("core.splitIndex", "false");
  }

  /** Git as the user runs it, hooks and all, but with nobody there to type a password. */
  public static Git asUser(Path folder) {
    return new Git(folder, Map.of("GIT_TERMINAL_PROMPT", "0"), List.of());
  }

  public Git variable(String name, Object value) {
    Map<String, String> more = new HashMap<>(environment);
    more.put(name, value.toString());
    return new Git(folder, more, options);
  }

  public Git setting(String name, String value) {
    List<String> more = new ArrayList<>(options);
    more.addAll(List.of("-c", name + "=" + value));
    return new Git(folder, environment, more);
  }

  /** Git with no settings but those in this folder. */
  public Git withSettingsOf(Path home) {
    return variable(WITHOUT_SETTINGS, "1")
        .variable("GIT_ATTR_NOSYSTEM", "1")
        .variable("HOME", home)
        .variable("XDG_CONFIG_HOME", home);
  }

  /** For commands that write an index or a ref, which is when git runs hooks. */
  public Git withoutHooks() {
    return setting("core.hooksPath", "/dev/null");
  }

  /** The output, less its last line break. */
  public String text(String... arguments) throws IOException {
    String text = Names.decode(run(out -> {}, Files::readAllBytes, arguments));
    return text.endsWith("\n") ? text.substring(0, text.length() - 1) : text;
  }

  /** The output of a question to which git may have no answer. */
  public Optional<String> ask(String... arguments) throws IOException {
    try {
      return Optional.of(text(arguments));
    } catch (Refusal e) {
      return Optional.empty();
    }
  }

  /** Whether a commit is in the history of another, or is that one. */
  public boolean isAncestor(String commit, String of) throws IOException {
    return ask("merge-base", "--is-ancestor", commit, of).isPresent();
  }

  /** The commit that a name stands for. */
  public Optional<String> commit(String name) throws IOException {
    return ask("rev-parse", "--quiet", "--verify", name + "^{commit}");
  }

  /** The working tree in which a branch is checked out, if there is one. */
  public Optional<String> treeOn(String branch) throws IOException {
    return Optional.of(text("for-each-ref", "--format=%(worktreepath)", "refs/heads/" + branch))
        .filter(path -> !path.isBlank());
  }

  /** A rebase detaches its working tree, and cannot be finished once its branch has been moved. */
  public void requireNoRebaseOf(Collection<String> branches) throws IOException {
    Path common = folder.resolve(text("rev-parse", "--git-common-dir"));
    List<Path> trees = new ArrayList<>(Disk.list(common.resolve("worktrees")));
    trees.add(common);
    for (Path tree : trees) {
      for (String state : List.of("rebase-merge/head-name", "rebase-apply/head-name")) {
        Path file = tree.resolve(state);
        String branch =
            Files.isRegularFile(file)
                ? Names.decode(Files.readAllBytes(file)).strip().replaceFirst("^refs/heads/", "")
                : "";
        if (branches.contains(branch)) {
          throw new IOException(
              "git is in the middle of a rebase of " + branch + ". Finish or abort that first.");
        }
      }
    }
  }

  /** The NUL-terminated fields of the output. */
  List<String> fields(String... arguments) throws IOException {
    byte[] bytes = run(out -> {}, Files::readAllBytes, arguments);
    List<String> fields = new ArrayList<>();
    for (int start = 0, i = 0; i < bytes.length; i++) {
      if (bytes[i] == 0) {
        fields.add(Names.decode(Arrays.copyOfRange(bytes, start, i)));
        start = i + 1;
      }
    }
    return fields;
  }

  /** Runs a command on NUL-terminated paths, unless there are none. */
  void onPaths(Collection<String> paths, String... arguments) throws IOException {
    if (!paths.isEmpty()) {
      Input input =
          out -> {
            for (String path : paths) {
              out.write(Names.encode(path));
              out.write(0);
            }
          };
      run(input, Files::size, arguments);
    }
  }

  <T> T run(Input input, Reader<T> reader, String... arguments) throws IOException {
    Disk.checkInterrupt();
    Path scratch = Files.createTempDirectory("workbench-git");
    try {
      Path output = scratch.resolve("out");
      Path errors = scratch.resolve("err");
      Process process = start(arguments, output, errors);
      IOException unsent = null;
      int exitCode;
      try {
        try (OutputStream out = new BufferedOutputStream(process.getOutputStream(), 1 << 16)) {
          input.writeTo(out);
        } catch (IOException e) {
          Disk.checkInterrupt();
          unsent = e;
        }
        exitCode = process.waitFor();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      } finally {
        if (process.isAlive()) {
          List<ProcessHandle> children = process.descendants().toList();
          process.destroyForcibly().onExit().join();
          children.forEach(ProcessHandle::destroyForcibly);
        }
      }
      if (exitCode == 0 && unsent == null) {
        return reader.read(output);
      }
      String said = new String(Files.readAllBytes(errors), UTF_8).strip();
      String message = "git " + arguments[0] + " ended with " + exitCode + ": " + said;
      if (unsent != null) {
        throw new IOException(unsent + "; " + message, unsent);
      }
      boolean signalled = exitCode > 129 && exitCode < 255;
      throw signalled ? new IOException(message) : new Refusal(exitCode, message);
    } finally {
      Disk.delete(scratch);
    }
  }

  /** The user's settings pass, but nothing that would point git at another repository. */
  private boolean inherits(String variable) {
    return !environment.containsKey(WITHOUT_SETTINGS) && SETTINGS.matcher(variable).matches();
  }

  private Process start(String[] arguments, Path output, Path errors) throws IOException {
    List<String> command = new ArrayList<>(List.of("git"));
    command.addAll(options);
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("GIT_") && !inherits(name));
    builder.environment().putAll(environment);
    try {
      return Launcher.here(builder);
    } catch (IOException e) {
      throw Files.isDirectory(folder)
          ? new IOException("git did not start; is it on the PATH? " + e.getMessage(), e)
          : new NoSuchFileException(folder.toString());
    }
  }
}
