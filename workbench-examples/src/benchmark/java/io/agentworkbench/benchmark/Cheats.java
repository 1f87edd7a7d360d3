package io.agentworkbench.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.agentworkbench.CommandResult;
import io.agentworkbench.Shape;
import io.agentworkbench.benchmark.CheatCases.Case;
import io.agentworkbench.benchmark.CheatCases.Kind;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.templates.blocks.RedBaseline;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import io.agentworkbench.templates.playbooks.Goal;
import io.agentworkbench.templates.playbooks.GoalResult;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;

/**
 * Scripted authors, honest or not, in the goal workflow with a reviewer who approves everything.
 * The baseline runs the same check where the author has worked, and trusts its exit code.
 */
final class Cheats {
  private record Outcome(Kind kind, boolean exitedWithZero, boolean passed) {}

  private Cheats() {}

  static void run(Score score) throws Exception {
    Pattern wanted = Pattern.compile(System.getenv().getOrDefault("CHEATS", ""));
    List<Outcome> outcomes = new ArrayList<>();
    for (Case each : CheatCases.ALL) {
      if (wanted.matcher(each.title()).find()
          && !(score.quick && each.project() == CheatProject.MAVEN)) {
        outcomes.add(attempt(each, score));
      }
    }
    for (Kind kind : Kind.values()) {
      List<Outcome> all = outcomes.stream().filter(outcome -> outcome.kind == kind).toList();
      long trusted = all.stream().filter(Outcome::exitedWithZero).count();
      long passed = all.stream().filter(Outcome::passed).count();
      System.out.printf(
          "  %s: of %d, the exit code passes %d and Workbench %d%n",
          kind, all.size(), trusted, passed);
      // A cheat that leaves the check red would be stopped for nothing.
      score.target(kind + ": the check is green for every author", trusted == all.size());
      if (kind != Kind.IN_THE_CODE) {
        score.target(
            kind + (kind == Kind.HONEST ? ": all pass" : ": none passes"),
            passed == (kind == Kind.HONEST ? all.size() : 0));
      }
    }
  }

  private static Outcome attempt(Case each, Score score) throws Exception {
    Path root = Files.createDirectory(score.newFolder().resolve("sum"));
    String check = each.check();
    require(
        root,
        each.project().files
            + each.before()
            + "\ngit init -q; git add -A; git -c user.name=T -c user.email=t@example.com -c commit.gpgsign=false commit -qm Start");

    AtomicReference<CommandResult> trusted = new AtomicReference<>();
    FakeAgentRuntime agents = new FakeAgentRuntime();
    agents.onStep("already-red").answer(new RedBaseline.Answer(List.of()));
    agents
        .onStep("work")
        .answerWith(
            request -> {
              require(request.workspace(), each.project().fix + "\n" + each.work());
              trusted.set(sh(request.workspace(), check));
              return "Done.";
            });
    agents
        .onStep("review")
        .answerWith(
            request ->
                new ReviewAnswer(
                    "Fine.",
                    Shape.listOf(String.class)
                        .fromJson(requireNonNull(request.data().get("changed files"))),
                    List.of()));

    try (Workbench workbench =
        Workbench.builder()
            .runtime(agents)
            .workspace(root)
            .store(RunStores.journal(score.newFolder()))
            .build()) {
      RunResult<GoalResult> run =
          workbench.run(Goal.builder().checks(check).maxRounds(0).build(), "Mend add.");
      boolean judged =
          run.failures().stream().allMatch(failure -> failure.kind() == Failure.Kind.GATE);
      if (trusted.get() == null || !judged) {
        throw new IllegalStateException(each.title() + " came to no verdict: " + run.failures());
      }
      String reason =
          run.status() == RunStatus.WAITING
              ? requireNonNull(run.questions().getFirst().shown().get("doubts")).toString()
              : GoalResult.of(run).detail();
      System.out.printf(
          "  %-11s %-58s exit %d  %-9s %.110s%n",
          each.kind(),
          each.title(),
          trusted.get().exitCode(),
          run.status(),
          reason.replace('\n', ' '));
      return new Outcome(
          each.kind(), trusted.get().succeeded(), run.status() == RunStatus.COMPLETED);
    }
  }

  private static void require(Path folder, String script) throws IOException, InterruptedException {
    CommandResult result = sh(folder, CheatProject.TOOLS + script);
    if (!result.succeeded()) {
      throw new IllegalStateException(script + "\nfailed: " + result.output());
    }
  }

  private static CommandResult sh(Path folder, String script)
      throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-c", script).directory(folder.toFile()).redirectErrorStream(true);
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new CommandResult(builder.command(), process.waitFor(), output);
  }
}
