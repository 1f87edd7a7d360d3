package io.agentworkbench.cli.internal.goal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Engines;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Runner;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.playbooks.Goal;
import io.agentworkbench.templates.playbooks.GoalResult;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;

/**
 * Claude Code's Stop hook. It always exits with 0 and answers in JSON, since Claude Code takes exit
 * code 2, which is this command's for a mistake, as an order to keep working.
 */
@Command(
    name = "stop",
    description = "Read Claude Code's Stop event on standard input, and block it on findings.")
final class StopHook implements Subcommand.WithUnlistedRunOptions {
  /** Claude Code passes on no more than 10,000 characters of a hook's text. */
  private static final int MAX_DETAIL = 8_000;

  @Override
  public int run(Setup setup) {
    // The reviewer may itself be Claude Code in this project, and then has this hook too.
    if (setup.shell().insideRun()) {
      return Exit.OK;
    }
    Optional<ObjectNode> answer;
    try {
      JsonNode event = event(setup);
      // The agent can call this too, and must not choose the checks or the reviewer.
      Optional<ActiveGoal> goal = find(setup.withoutRunOptions(), event.path("cwd").asText(""));
      answer =
          goal.isPresent() && !onlyPaused(event) ? answer(goal.get(), setup) : Optional.empty();
    } catch (IOException | RuntimeException e) {
      answer = Optional.of(letThrough(GoalCatalog.sentence(notReviewed(e))));
    }
    answer
        .or(() -> Optional.of(Json.object()).filter(empty -> setup.json()))
        .ifPresent(json -> setup.shell().print(json.toString()));
    return Exit.OK;
  }

  /** It then does nothing. A refusal's exit code would keep the agent from ever stopping. */
  @Override
  public boolean openToRuns(Setup setup) {
    return true;
  }

  /** The latest review, if it was of exactly these changes. */
  static Optional<ActiveGoal.Entry> reviewOf(ActiveGoal.State state, List<FileChange> changes) {
    return state.reviews().reversed().stream()
        .findFirst()
        .filter(review -> review.changes().equals(digest(changes)));
  }

  /** The agent may have changed its folder, so the session's project counts as well. */
  private static Optional<ActiveGoal> find(Setup setup, String cwd) throws IOException {
    if (setup.givenDir().isPresent()) {
      return ActiveGoal.around(setup.dir(), setup);
    }
    Optional<ActiveGoal> goal = ActiveGoal.around(setup.shell().resolve(cwd), setup);
    Optional<String> project = setup.shell().variable("CLAUDE_PROJECT_DIR");
    return goal.isPresent() || project.isEmpty()
        ? goal
        : ActiveGoal.around(setup.shell().resolve(project.get()), setup);
  }

  /** Agents that still work in the background will wake the session, which then stops again. */
  private static boolean onlyPaused(JsonNode event) {
    return event
        .path("background_tasks")
        .valueStream()
        .anyMatch(
            task ->
                task.path("type").asText().matches("subagent|workflow")
                    && task.path("status").asText().equals("running"));
  }

  private static JsonNode event(Setup setup) throws IOException {
    try {
      return Json.read(setup.shell().in());
    } catch (JsonProcessingException e) {
      setup.shell().note("Standard input is not a hook's JSON, so the current folder is taken.");
      return Json.object();
    }
  }

  private static Optional<ObjectNode> answer(ActiveGoal goal, Setup call) throws IOException {
    ActiveGoal.State state = goal.state();
    List<FileChange> changes = List.of();
    Optional<ActiveGoal.Entry> known = Optional.empty();
    ActiveGoal.Entry review;
    int rounds = 0;
    try {
      changes = goal.changes(state);
      if (changes.isEmpty()) {
        return Optional.empty();
      }
      goal.requireSameSettings(state);
      Setup setup = goal.options(state);

      Goal.Builder settings = GoalCatalog.builder(setup);
      rounds = settings.maxRounds();
      known =
          reviewOf(state, changes)
              .filter(it -> it.result().status() != GoalResult.Status.NOT_REVIEWED);
      review = known.isPresent() ? known.get() : review(setup, settings, goal, state, changes);
    } catch (WorkbenchException e) {
      review = new ActiveGoal.Entry(Instant.now(), digest(changes), "", notReviewed(e));
    }

    if (!goal.holds(state)) {
      return Optional.of(
          letThrough("The goal changed during its review, so the review does not count."));
    }

    // The count, and not the event's stop_hook_active, is what bounds the loop. It is saved first.
    boolean findings = review.result().status() == GoalResult.Status.FINDINGS;
    boolean block = findings && state.sentBack() < rounds;
    state = known.isPresent() ? state : state.with(review);
    state = block ? state.sentBackAgain() : state;
    goal.save(state);

    if (block) {
      return Optional.of(block(state, rounds, review.result()));
    }
    if (known.isPresent() && !findings) {
      return Optional.empty();
    }
    String more =
        findings
            ? "\nThe agent has been sent back %d times, and is not again. See: %s"
                .formatted(state.sentBack(), call.command("goal", "status"))
            : "";
    if (review.result().status() == GoalResult.Status.DOUBTS) {
      more =
          "\nIf that is meant, set the goal again, which starts from the tree as it is. To agree in advance, add --may-change-tests PATTERN.";
    }
    return Optional.of(letThrough(cut(GoalCatalog.sentence(review.result())) + more));
  }

  private static ActiveGoal.Entry review(
      Setup setup,
      Goal.Builder settings,
      ActiveGoal goal,
      ActiveGoal.State state,
      List<FileChange> changes)
      throws IOException {
    Path originals = goal.originals(state, changes);
    try (Runner runner = new Runner(setup);
        Workbench engine = Engines.builder(setup).build()) {
      RunResult<GoalResult> run =
          runner.await(
              engine.start(
                  settings.buildReview(),
                  new Goal.Attempt(state.goal(), changes, Optional.of(originals.toString()))));
      return new ActiveGoal.Entry(run.updated(), digest(changes), run.runId(), GoalResult.of(run));
    } finally {
      // It is gone already if the goal was cleared meanwhile.
      if (Files.exists(originals)) {
        MoreFiles.deleteRecursively(originals, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    }
  }

  private static ObjectNode block(ActiveGoal.State state, int rounds, GoalResult result) {
    return Json.object()
        .put("decision", "block")
        .put(
            "reason",
            """
            An independent review found that the goal is not reached yet (round %d of %d). \
            Confirm each finding in the code and mend its cause, without weakening a test. \
            If one is mistaken, tell the user why. Leave the goal and this hook as they are.

            Goal: %s

            %s"""
                .formatted(
                    state.sentBack(),
                    rounds,
                    Text.line(state.goal(), 1_000),
                    cut(result.detail())));
  }

  private static ObjectNode letThrough(String message) {
    return Json.object().put("systemMessage", message);
  }

  private static GoalResult notReviewed(Exception cause) {
    return new GoalResult(
        GoalResult.Status.NOT_REVIEWED,
        cause instanceof WorkbenchException
            ? String.valueOf(cause.getMessage())
            : cause.toString());
  }

  private static String cut(String text) {
    return PlainText.head(text, MAX_DETAIL, "\n[The rest is in: workbench goal status]");
  }

  /** A patch names the blobs on both sides, so it differs for binary and very large files too. */
  private static String digest(List<FileChange> changes) {
    return Hashing.sha256().hashString(Shape.toJson(changes).toString(), UTF_8).toString();
  }
}
