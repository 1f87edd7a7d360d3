package io.agentworkbench.cli.internal.goal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.service.AutoService;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Engines;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.templates.playbooks.GoalResult;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Sets, clears and shows the goal that the Stop hook holds an agent to. */
@AutoService(Subcommand.class)
@Command(
    name = "goal",
    description = "Set, clear or show the goal that Claude Code's Stop hook reviews against.",
    subcommands = {GoalCommand.SetGoal.class, GoalCommand.Clear.class, GoalCommand.Show.class})
public final class GoalCommand implements Subcommand.ReadOnly {
  @Override
  public int run(Setup setup) throws IOException {
    return new Show().run(setup);
  }

  /** Claude Code sets this variable for the commands that it runs, and gives them no terminal. */
  private static void refuseTheReviewedAgent(Setup setup, String... command) throws IOException {
    if (setup.shell().variable("CLAUDECODE").isEmpty() || setup.shell().hasKeyboard()) {
      return;
    }
    Optional<ActiveGoal> goal = ActiveGoal.around(setup.dir(), setup);
    if (goal.isEmpty()) {
      return;
    }
    ActiveGoal.State state = goal.get().state();
    List<FileChange> changes = goal.get().changes(state);
    if (!changes.isEmpty() && Show.standing(state, changes).status() != GoalResult.Status.CLEAN) {
      throw new WorkbenchException(
          "The changes for the current goal have had no clean review, so only the user can give it up, in a terminal of their own: "
              + setup.command(command));
    }
  }

  private static ObjectNode json(boolean active) {
    return Json.object().put("active", active);
  }

  @Command(name = "set", description = "Review all changes from now on against this goal.")
  static final class SetGoal implements Subcommand.WithRunOptions {
    @Parameters(paramLabel = "TEXT", description = "What the agent is to achieve.")
    List<String> words = new ArrayList<>();

    @Option(names = "--goal", hidden = true)
    String goal = "";

    @Override
    public int run(Setup setup) throws IOException {

      String text = (goal + " " + String.join(" ", words)).strip();
      if (text.isEmpty()) {
        throw new WorkbenchException(
            "Say what the goal is: " + setup.command("goal", "set", "TEXT"));
      }
      refuseTheReviewedAgent(setup, "goal", "set", text);
      // A wrong setting shows now, and not at the agent's first stop.
      GoalCatalog.builder(setup).buildReview();
      Engines.builder(setup).build().close();
      ActiveGoal active = ActiveGoal.set(text, setup);
      setup.print(
          json(true).put("goal", text).put("workspace", active.workspace().toString()),
          "The goal is set. Changes to %s from now on are reviewed when Claude Code stops.\nThat needs the hook, added once by: %s"
              .formatted(
                  active.workspace(), setup.command("install", "claude-code", "--stop-hook")));
      return Exit.OK;
    }
  }

  @Command(name = "clear", description = "Stop reviewing. Past reviews stay in the run store.")
  static final class Clear implements Subcommand {
    @Override
    public int run(Setup setup) throws IOException {

      refuseTheReviewedAgent(setup, "goal", "clear");
      Optional<ActiveGoal> goal = ActiveGoal.around(setup.dir(), setup);
      if (goal.isPresent()) {
        goal.get().clear();
      }
      setup.print(json(false), goal.isPresent() ? "The goal is cleared." : "No goal is set.");
      return Exit.OK;
    }
  }

  @Command(name = "status", description = "Show the goal, its reviews, and where it stands now.")
  static final class Show implements Subcommand.ReadOnly {
    @Override
    public int run(Setup setup) throws IOException {
      Optional<ActiveGoal> goal = ActiveGoal.around(setup.dir(), setup);
      if (goal.isEmpty()) {
        setup.print(json(false), "No goal is set.");
        return Exit.OK;
      }
      ActiveGoal.State state = goal.get().state();
      GoalResult now = standing(state, goal.get().changes(state));
      List<String> lines = new ArrayList<>();
      lines.add(state.goal());
      lines.add("Set %s in %s".formatted(Text.time(state.set()), goal.get().workspace()));
      for (ActiveGoal.Entry review : state.reviews()) {
        lines.add(
            "  %s  %s  %s"
                .formatted(
                    Text.time(review.time()), review.result().status().label(), review.runId()));
      }
      lines.add(GoalCatalog.sentence(now));
      ObjectNode json = json(true).put("goal", state.goal()).put("sentBack", state.sentBack());
      json.put("workspace", goal.get().workspace().toString()).set("review", Shape.toJson(now));
      json.set("reviews", Shape.toJson(state.reviews()));
      setup.print(json, String.join("\n", lines));
      return Exit.OK;
    }

    /** A review speaks only for the tree that it saw. */
    private static GoalResult standing(ActiveGoal.State state, List<FileChange> changes) {
      String why =
          changes.isEmpty()
              ? "Nothing has changed since the goal was set."
              : "The changes as they are now have had no review.";
      return StopHook.reviewOf(state, changes)
          .map(ActiveGoal.Entry::result)
          .orElse(new GoalResult(GoalResult.Status.NOT_REVIEWED, why));
    }
  }
}
