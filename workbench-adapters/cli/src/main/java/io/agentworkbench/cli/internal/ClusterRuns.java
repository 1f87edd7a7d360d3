package io.agentworkbench.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.StepView;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.RunListener;
import io.agentworkbench.temporal.TemporalSettings;
import io.agentworkbench.temporal.TemporalWorkbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Starts and resumes runs on a cluster, and follows them as {@code run} does a local one. */
public final class ClusterRuns {
  private static final List<String> WORKERS_OWN = List.of("--runtime=", "--exec=");

  /** Options that change how or where the steps run, and not which they are. */
  private static final Pattern NOT_OF_THE_DEFINITION =
      Pattern.compile("(?s)--(runtime|exec|concurrency|check|plugin|timeout|max-[a-z]+)=.*");

  private ClusterRuns() {}

  public static RunResult<?> start(
      Runner runner, Workflows.Found found, JsonNode input, RunOptions options)
      throws IOException, InterruptedException {
    Workflow<?, ?> workflow = pinned(found, runner.setup());
    String id = options.id().orElseGet(() -> UUID.randomUUID().toString());
    return follow(
        runner,
        found,
        id,
        0,
        cluster -> Runner.start(cluster, workflow, input, options.withId(id)));
  }

  /** A run that is at work or waits needs no resume, and is only followed. */
  public static RunResult<?> resume(
      Runner runner, Workflows.Found found, RunResult<?> run, ResumeOptions options)
      throws IOException, InterruptedException {
    Workflow<?, ?> workflow = pinned(found, runner.setup());
    boolean open = run.status() == RunStatus.RUNNING || run.status() == RunStatus.WAITING;
    boolean plain =
        options.fromStep().isEmpty()
            && !options.retriesFailed()
            && options.limits().equals(Optional.of(run.limits()));
    long seen;
    try (WorkbenchClient runs = runner.setup().client()) {
      seen = runs.events(run.runId(), 0).size();
    }
    return follow(
        runner,
        found,
        run.runId(),
        seen,
        cluster -> {
          if (!open || !plain) {
            cluster.resume(workflow, run.runId(), options);
          } else {
            options.note().ifPresent(note -> cluster.steer(run.runId(), options.noteBy(), note));
          }
        });
  }

  /**
   * The workflow under a version that covers its files and options. The worker's copy is what runs,
   * so a check that only the client was given must be refused, and not silently left out.
   */
  public static Workflow<?, ?> pinned(Workflows.Found found, Setup setup) throws IOException {
    Workflow<?, ?> workflow = found.launchable().workflow();
    List<String> source = new ArrayList<>();
    for (String name :
        Stream.concat(Stream.of(found.reference()), sources(workflow.steps()))
            .distinct()
            .toList()) {
      Path file = Path.of(name);
      if (file.isAbsolute() && Files.isRegularFile(file)) {
        source.add(Hashing.sha256().hashBytes(Files.readAllBytes(file)).toString());
      }
    }
    List<String> options =
        setup.remembered().stream()
            .filter(NOT_OF_THE_DEFINITION.asMatchPredicate().negate())
            .sorted()
            .toList();
    String digest =
        Hashing.sha256()
            .hashString(Shape.toJson(List.of(source, setup.checks(), options)).toString(), UTF_8)
            .toString();
    return workflow.withVersion(workflow.version() + "+" + digest.substring(0, 8));
  }

  /** Where the steps were written, with those of the workflows that they call. */
  private static Stream<String> sources(List<StepView> steps) {
    return steps.stream()
        .flatMap(
            step ->
                Stream.concat(
                    Stream.of(step.source().replaceFirst(":\\d+$", "")),
                    step.scopes().values().stream().flatMap(ClusterRuns::sources)));
  }

  private static RunResult<?> follow(
      Runner runner, Workflows.Found found, String id, long after, Consumer<WorkbenchClient> submit)
      throws InterruptedException {
    Setup setup = runner.setup();
    if (setup.remembered().stream()
        .anyMatch(option -> WORKERS_OWN.stream().anyMatch(option::startsWith))) {
      throw new WorkbenchException(
          "On Temporal the workers have the runtimes. Give --runtime or --exec to `worker`.");
    }
    TemporalSettings settings = setup.cluster().orElseThrow();
    Engines.concurrency(setup).ifPresent(settings::concurrency);
    try (TemporalWorkbench cluster = TemporalWorkbench.connect(settings)) {
      WorkerWatch workers = new WorkerWatch(runner, cluster, id, found.reference());
      try {
        workers.awaitAcceptance(() -> submit.accept(cluster));
      } catch (DefinitionException e) {
        // A problem of one step, such as a script, is not mended by another worker.
        if (e.problems().stream().anyMatch(problem -> !problem.step().isEmpty())) {
          throw e;
        }
        throw new WorkbenchException(
            e.getMessage()
                + "\nA worker must be started with the same workflow, file and --check options.",
            e);
      }
      AtomicLong seen = new AtomicLong(after);
      RunListener progress =
          event -> {
            seen.set(event.sequence());
            runner.progress().onEvent(event);
          };
      return runner.await(
          () -> {
            Supplier<RunResult<?>> stop =
                () -> workers.watching(seen::get, () -> cluster.await(id, seen.get(), progress));
            RunResult<?> run;
            do {
              run = WaitOptions.stay(setup, stop.get(), stop);
            } while (replied(runner, cluster, run));
            return run;
          },
          workers::cancel,
          note -> cluster.steer(id, setup.shell().user(), note));
    }
  }

  /**
   * Asks the first open question in the terminal, and gives whether there is reason to look again.
   */
  private static boolean replied(Runner runner, WorkbenchClient cluster, RunResult<?> run) {
    if (run.status() != RunStatus.WAITING
        || run.questions().isEmpty()
        || runner.questions().isEmpty()) {
      return false;
    }
    Question question = run.questions().getFirst();
    Thread asker = Thread.currentThread();
    CompletableFuture<Void> ctrlC = runner.setup().shell().interruption().thenRun(asker::interrupt);
    try {
      Optional<Reply> reply = runner.questions().orElseThrow().ask(question);
      reply.ifPresent(given -> cluster.answer(run.runId(), question.id(), given));
      return reply.isPresent();
    } catch (WorkbenchException refused) {
      runner.progress().note(String.valueOf(refused.getMessage()));
      return true;
    } catch (InterruptedException e) {
      cluster.cancel(run.runId());
      return true;
    } finally {
      ctrlC.cancel(false);
    }
  }
}
