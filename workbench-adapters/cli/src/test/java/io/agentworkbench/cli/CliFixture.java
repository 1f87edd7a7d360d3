package io.agentworkbench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.service.AutoService;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.Catalog;
import io.agentworkbench.cli.internal.Cli;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.terminal.Screen;
import io.agentworkbench.cli.internal.terminal.Shell;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Runs the command in process, with a workspace, a run store and a home of its own, all under one
 * temporary folder. The workspace is the current folder.
 *
 * <pre>{@code
 * CliFixture cli = new CliFixture(temp).gitRepository();
 * cli.agents().onStep("plan").answer("A plan.");
 * CliFixture.Result result = cli.run("run", "ship.yaml", "--runtime", "fake", "--json");
 * }</pre>
 *
 * <p>Always name a runtime, {@code fake} or {@code exec}: the default one is a real program.
 */
public final class CliFixture {
  /** What a command did. */
  public record Result(int exit, String out, String err) {
    /** Standard output, which must be exactly one JSON value. */
    public JsonNode json() {
      try {
        return Json.read(out);
      } catch (JsonProcessingException e) {
        throw new AssertionError("Not one JSON value: " + this, e);
      }
    }

    /** Asserts the exit code, showing all output if it differs. */
    public Result exits(int expected) {
      assertThat(exit).as("exit code of %s", this).isEqualTo(expected);
      return this;
    }
  }

  /** The runtime "fake", which is that of the fixture whose command is running on this thread. */
  @AutoService(AgentRuntime.Provider.class)
  public static final class FakeProvider implements AgentRuntime.Provider {
    private final CliFixture fixture = RUNNING.get();

    @Override
    public String name() {
      return "fake";
    }

    @Override
    public AgentRuntime create(Map<String, ?> settings) {
      return fixture == null ? new FakeAgentRuntime() : fixture.agents;
    }
  }

  /** The workflows of {@link #define}. */
  @AutoService(Catalog.class)
  public static final class Defined implements Catalog {
    private final Map<String, Workflow<?, ?>> workflows =
        RUNNING.get() == null ? Map.of() : RUNNING.get().workflows;

    @Override
    public Map<String, String> list(Setup setup) {
      return com.google.common.collect.Maps.transformValues(workflows, Workflow::description);
    }

    @Override
    public Optional<Launchable> find(String name, Setup setup) {
      return Optional.ofNullable(workflows.get(name)).map(Launchable::of);
    }
  }

  private static final ThreadLocal<CliFixture> RUNNING = new InheritableThreadLocal<>();

  private final Path root;
  private final FakeAgentRuntime agents = new FakeAgentRuntime();
  private final Map<String, Workflow<?, ?>> workflows = new ConcurrentHashMap<>();
  private final Map<String, String> environment = new HashMap<>();
  private InputStream in = InputStream.nullInputStream();
  private Optional<Screen> screen = Optional.empty();
  private Path folder;
  private volatile Shell latest;

  public CliFixture(Path temporaryFolder) {
    try {
      root = temporaryFolder.toRealPath();
      folder = Files.createDirectories(dir());
      Files.createDirectories(home());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    environment.put("HOME", home().toString());
    environment.put("USER", "tester");
  }

  public Path dir() {
    return root.resolve("project");
  }

  public Path state() {
    return root.resolve("state");
  }

  public Path home() {
    return root.resolve("home");
  }

  /** What answers under {@code --runtime fake}. */
  public FakeAgentRuntime agents() {
    return agents;
  }

  /** Makes a workflow known by its name, in place of any earlier one. */
  public CliFixture define(Workflow<?, ?> workflow) {
    workflows.put(workflow.name(), workflow);
    return this;
  }

  /** Writes a file, by a path from the workspace. */
  public Path write(String path, String text) {
    try {
      Path file = dir().resolve(path).normalize();
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a shell script outside the workspace, for {@code --exec}, and gives its path. */
  public String program(String name, String script) {
    try {
      Path file = write("../" + name, "#!/bin/sh\n" + script);
      return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"))
          .toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes the workspace a repository, and commits what has been written so far. */
  public CliFixture gitRepository() {
    git("init", "-q");
    git("add", "-A");
    git(
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.com",
        "commit",
        "-q",
        "--allow-empty",
        "-m",
        "Start");
    return this;
  }

  /** Sets a variable that the command sees. Programs that it starts do not. */
  public CliFixture variable(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Changes the current folder. */
  public CliFixture cd(Path path) {
    folder = path;
    return this;
  }

  /** Gives the next command this standard input, as a pipe would. */
  public CliFixture stdin(String text) {
    return stdin(new ByteArrayInputStream(text.getBytes(UTF_8)));
  }

  /** The same from a stream. */
  public CliFixture stdin(InputStream stream) {
    in = stream;
    screen = Optional.empty();
    return this;
  }

  /** Puts later commands in a terminal, where one of these lines is typed at each prompt. */
  public CliFixture typing(String... lines) {
    Deque<String> left = new ArrayDeque<>(List.of(lines));
    screen = Optional.of(new Screen(24, 100, true));
    in =
        new InputStream() {
          @Override
          public int read() {
            throw new UnsupportedOperationException("A terminal is read a line at a time.");
          }

          @Override
          public int read(byte[] into, int offset, int length) {
            return left.isEmpty()
                ? -1
                : new ByteArrayInputStream((left.remove() + "\n").getBytes(UTF_8))
                    .read(into, offset, length);
          }
        };
    return this;
  }

  /** Runs a command with this fixture's {@code --state}. */
  public Result run(String... arguments) {
    return prepare(arguments).get();
  }

  /** The shell is made at once, so that a Ctrl-C right after the start reaches it. */
  private Supplier<Result> prepare(String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Optional<Screen> terminal = screen;
    Shell shell = new Shell(folder, environment, in, out, err, () -> terminal);
    latest = shell;
    return () -> {
      RUNNING.set(this);
      try {
        Stream<String> store = Stream.of("--state", state().toString());
        int exit = Cli.run(shell, Stream.concat(store, Stream.of(arguments)).toList());
        return new Result(exit, out.toString(UTF_8), err.toString(UTF_8));
      } finally {
        RUNNING.remove();
      }
    };
  }

  /** Runs a command in the background. */
  public CompletableFuture<Result> start(String... arguments) {
    return CompletableFuture.supplyAsync(prepare(arguments), Thread::startVirtualThread);
  }

  /** Presses Ctrl-C at the command that was started last. */
  public void pressCtrlC() {
    latest.interrupt();
  }

  private void git(String... arguments) {
    try {
      ProcessBuilder git =
          new ProcessBuilder(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList());
      git.environment().put("HOME", home().toString());
      Process process = git.directory(dir().toFile()).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.onExit().join().exitValue()).as(output).isZero();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
