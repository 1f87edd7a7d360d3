package io.agentworkbench.cli.internal.command;

import com.google.auto.service.AutoService;
import io.agentworkbench.cli.internal.DoctorCheck;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.internal.workspace.Git;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.run.SandboxSettings;
import io.agentworkbench.templates.config.ProjectConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Examines git, the workspace, the run store and the configuration. */
@AutoService(DoctorCheck.class)
public final class ProjectCheck implements DoctorCheck {
  /** Whether git succeeded, and what it printed. */
  private record Answer(boolean ok, String text) {}

  @Override
  public List<Finding> examine(Setup setup) {
    Path dir = setup.dir();
    List<Finding> findings = new ArrayList<>();
    findings.add(new Finding("tool", "java", Health.OK, Runtime.version().toString()));
    Answer version = git(dir, "--version");
    Answer top = git(dir, "rev-parse", "--show-toplevel");
    if (version.ok) {
      findings.add(new Finding("tool", "git", Health.OK, version.text));
      findings.add(workspace(dir, top));
    } else {
      findings.add(
          new Finding("tool", "git", Health.BROKEN, "Not found. Install git and put it on PATH."));
    }
    findings.add(store(setup.state(), dir, top));
    findings.add(sandbox(setup.config().sandbox()));
    List<String> checks = setup.checks();
    Path file = dir.resolve(ProjectConfig.PATH);
    findings.add(
        new Finding(
            "project",
            "setup",
            Health.OK,
            Files.exists(file)
                ? file.toString()
                : "the defaults; there is no " + ProjectConfig.PATH));
    findings.add(
        checks.isEmpty()
            ? new Finding(
                "project",
                "checks",
                Health.UNAVAILABLE,
                "None, so nothing verifies a change. Pass --check, or add 'checks:' to "
                    + ProjectConfig.PATH
                    + ".")
            : new Finding(
                "project", "checks", Health.OK, "(not run) " + String.join("; ", checks)));
    return findings;
  }

  private static Finding sandbox(SandboxSettings settings) {
    if (settings.mode() == SandboxSettings.Mode.OFF) {
      return new Finding(
          "tool",
          "sandbox",
          Health.UNAVAILABLE,
          "Turned off by 'sandbox.mode' in " + ProjectConfig.PATH + ".");
    }
    boolean needed =
        settings.mode() == SandboxSettings.Mode.REQUIRED
            || settings.network() != SandboxSettings.Network.OPEN;
    return Workbench.sandboxProblem()
        .map(
            problem ->
                needed
                    ? new Finding(
                        "tool",
                        "sandbox",
                        Health.BROKEN,
                        "The configuration needs it, but " + problem)
                    : new Finding(
                        "tool",
                        "sandbox",
                        Health.UNAVAILABLE,
                        problem
                            + " Until then only an agent program's own sandbox confines anything."))
        .orElse(new Finding("tool", "sandbox", Health.OK, "bubblewrap"));
  }

  private static Finding workspace(Path dir, Answer top) {
    if (top.ok) {
      return new Finding("project", "workspace", Health.OK, dir.toString());
    }
    return top.text.contains("not a git repository (or any")
        ? new Finding(
            "project",
            "workspace",
            Health.UNAVAILABLE,
            dir
                + " is not in a git repository, which 'develop' and worktrees need. Run 'git init'.")
        : new Finding("project", "workspace", Health.BROKEN, "Git refuses it: " + top.text);
  }

  private static Finding store(Path state, Path workspace, Answer top) {
    Path existing = state.toAbsolutePath();
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    String problem = "";
    if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
      problem = " cannot be written.";
    } else if (ConfinedPaths.contains(workspace, state.toAbsolutePath())) {
      problem = " is inside the workspace, where agents could edit it.";
    } else if (top.ok
        && state.startsWith(top.text)
        && !git(workspace, "check-ignore", "--", ".").ok
        && !git(workspace, "check-ignore", "--", state + "/runs").ok) {
      problem = " is in the workspace's repository, and git does not ignore it.";
    }
    return problem.isEmpty()
        ? new Finding("project", "run store", Health.OK, state.toString())
        : new Finding(
            "project",
            "run store",
            Health.BROKEN,
            state + problem + " Choose another with --state.");
  }

  private static Answer git(Path dir, String... arguments) {
    try {
      return new Answer(true, Git.in(dir).text(arguments));
    } catch (IOException e) {
      return new Answer(false, String.valueOf(e.getMessage()));
    }
  }
}
