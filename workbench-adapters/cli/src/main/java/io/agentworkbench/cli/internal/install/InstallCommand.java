package io.agentworkbench.cli.internal.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.service.AutoService;
import com.google.common.io.Resources;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.Main;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.terminal.Shell;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.internal.json.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Adds {@code /workflow} to a coding agent. It replaces nothing that is there. */
@AutoService(Subcommand.class)
@Command(name = "install", description = "Add /workflow to Claude Code or Pi, overwriting nothing.")
public final class InstallCommand implements Subcommand {
  private static final String CLAUDE = "claude-code";

  @Parameters(paramLabel = "AGENT", description = "claude-code or pi.")
  String agent = "";

  @Option(names = "--user", description = "For all your projects, and not only this one.")
  boolean user;

  @Option(names = "--stop-hook", description = "Also add the Stop hook that reviews a goal.")
  boolean stopHook;

  @Override
  public int run(Setup setup) throws IOException {
    Path folder = folder(setup);
    boolean claude = agent.equals(CLAUDE);
    if (stopHook && !claude) {
      throw new WorkbenchException("--stop-hook is for claude-code. With Pi, use: run goal");
    }
    String program = program(setup);
    Path entry = folder.resolve(claude ? "skills/workflow/SKILL.md" : "prompts/workflow.md");
    String text = entry(program, setup);
    // Claude Code would let the skill hide a command of the same name.
    Path command = folder.resolve("commands/workflow.md");
    if (claude && Files.exists(command)) {
      throw taken(command);
    }
    boolean there = Files.exists(entry, LinkOption.NOFOLLOW_LINKS);
    if (there
        && !(Files.isRegularFile(entry)
            && Arrays.equals(Files.readAllBytes(entry), text.getBytes(UTF_8)))) {
      throw taken(entry);
    }

    ObjectNode json = Json.object().put("agent", agent).put("entry", entry.toString());
    List<String> lines = new ArrayList<>();
    if (stopHook) {
      Path settings = folder.resolve(user ? "settings.json" : "settings.local.json");
      boolean added = ClaudeSettings.addStopHook(settings, program + " hook stop" + state(setup));
      json.put("settings", settings.toString());
      lines.add((added ? "Added the Stop hook to " : "The Stop hook is already in ") + settings);
    }
    if (!there) {
      Files.createDirectories(requireNonNull(entry.getParent()));
      Files.writeString(entry, text, StandardOpenOption.CREATE_NEW);
    }
    lines.add((there ? "/workflow is already in " : "Added /workflow as ") + entry);
    lines.add(
        claude || user
            ? "In a new session, type: /workflow GOAL"
            : "In a new session, trust the project when Pi asks, and type: /workflow GOAL");
    setup.print(json, String.join("\n", lines));
    return Exit.OK;
  }

  private Path folder(Setup setup) {
    Shell shell = setup.shell();
    return switch (agent) {
      case CLAUDE ->
          user
              ? shell
                  .variable("CLAUDE_CONFIG_DIR")
                  .map(shell::resolve)
                  .orElse(shell.home().resolve(".claude"))
              : setup.dir().resolve(".claude");
      case "pi" ->
          user
              ? shell
                  .variable("PI_CODING_AGENT_DIR")
                  .map(shell::resolve)
                  .orElse(shell.home().resolve(".pi/agent"))
              : setup.dir().resolve(".pi");
      default ->
          throw new WorkbenchException(
              "There is no entry for '" + agent + "'. Use claude-code or pi.");
    };
  }

  private String entry(String program, Setup setup) throws IOException {
    String extra = "";
    if (agent.equals(CLAUDE)) {
      // Approving is not among the commands that it may run unasked.
      List<String> allowed =
          Stream.of("run develop", "resume", "show", "logs", "answer", "reject")
              .map(command -> "Bash(" + program + " " + command + ":*)")
              .toList();
      extra =
          "name: workflow\ndisable-model-invocation: true\nallowed-tools: "
              + Shape.toJson(allowed)
              + "\n";
    }
    return Resources.toString(Resources.getResource(InstallCommand.class, "workflow.md"), UTF_8)
        .replace("@extra@\n", extra)
        .replace("@agent@", agent)
        .replace("@state@", state(setup))
        .replace("@workbench@", program);
  }

  /** A command that starts this same program from any folder. */
  private static String program(Setup setup) {
    String launcher = System.getProperty("workbench.command");
    if (launcher != null) {
      return Text.quoted(
          launcher.contains("/") ? setup.shell().resolve(launcher).toString() : launcher);
    }
    String classPath =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getProperty("java.class.path"))
            .map(part -> Path.of(part).toAbsolutePath().toString())
            .collect(joining(File.pathSeparator));
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    return Stream.of(java.toString(), "-cp", classPath, Main.class.getName())
        .map(Text::quoted)
        .collect(joining(" "));
  }

  private static String state(Setup setup) {
    return setup.state().equals(RunStores.defaultFolder())
        ? ""
        : " --state " + Text.quoted(setup.state().toString());
  }

  private static WorkbenchException taken(Path path) {
    return new WorkbenchException(
        path
            + " already defines /workflow, so nothing was changed. To replace it, move it away first.");
  }
}
