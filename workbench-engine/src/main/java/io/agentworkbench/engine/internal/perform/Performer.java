package io.agentworkbench.engine.internal.perform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Action;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Done;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.interpreter.Call;
import io.agentworkbench.engine.internal.interpreter.Effect;
import io.agentworkbench.engine.internal.interpreter.Performed;
import io.agentworkbench.engine.internal.interpreter.Stop;
import io.agentworkbench.engine.internal.interpreter.Submission;
import io.agentworkbench.engine.internal.interpreter.ToolCalls;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.engine.internal.workspace.GitWorkspace;
import io.agentworkbench.engine.internal.workspace.PrivateCheckout;
import io.agentworkbench.internal.dsl.ExprRef;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Artifact;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.spi.RunClock;
import io.agentworkbench.spi.ToolPolicy;
import io.agentworkbench.workspace.Destination;
import io.agentworkbench.workspace.Integration;
import io.agentworkbench.workspace.Worktree;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries out one call within its terms, and turns whatever goes wrong into its result. */
public final class Performer {
  private final Services services;
  private final boolean dryRun;
  private final AgentPerformer agents;

  /** In a dry run, {@code services} must already be {@linkplain DryRun#services stand-ins}. */
  public Performer(Services services, boolean dryRun) {
    this.services = services;
    this.dryRun = dryRun;
    agents = new AgentPerformer(services);
  }

  /**
   * An agent's prompt in parts; nothing for other calls. It is recorded before the call is made.
   */
  public List<String> prompt(Call call, boolean redelivery, Workplaces places) {
    if (!(call.effect() instanceof Effect.Agent agent)) {
      return List.of();
    }
    Supplier<Path> root = () -> places.root(call.worktree());
    List<String> prompt = agents.prompt(agent, root, redelivery);
    return places.hasProject() ? agents.withRules(agent, root, prompt) : prompt;
  }

  /** Completes a prompt that a cluster has written, where no workspace could be seen. */
  public List<String> withRules(Delivery delivery, List<String> prompt) {
    return delivery.call.effect() instanceof Effect.Agent agent
            && delivery.scene.places().hasProject()
        ? agents.withRules(agent, delivery::root, prompt)
        : prompt;
  }

  /** Makes the call. Only a {@link Stop} from a script's own calls passes through. */
  public Performed perform(Delivery delivery, List<String> prompt) {
    AtomicBoolean timedOut = new AtomicBoolean();
    RunClock.Alarm alarm = alarm(delivery, timedOut);
    Performed result;
    try {
      PromisedFiles promises = dryRun ? PromisedFiles.NONE : PromisedFiles.before(delivery);
      result = promises.check(delivery, delivery.attend(work(delivery, prompt)));
      delivery.scene.places().publishDocumentsQuietly();
      if (delivery.lostProcesses() && result.agent().isEmpty()) {
        result = Performed.interrupted();
      }
    } catch (Stop stop) {
      if (!timedOut.get()) {
        throw stop;
      }
      result = Performed.interrupted();
    } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
      result = delivery.aborted() ? Performed.interrupted() : failed(delivery.call, e);
    } finally {
      alarm.cancel();
    }
    if (result.failure().isPresent()) {
      result =
          new Performed(
              result.ending(),
              result.value(),
              result.failure().map(delivery.secrets::mask),
              result.agent());
    }
    return result.ending() == Event.Ending.INTERRUPTED && timedOut.get()
        ? result.failedWith(timeout(delivery.call))
        : result;
  }

  private RunClock.Alarm alarm(Delivery delivery, AtomicBoolean timedOut) {
    Duration timeout = delivery.call.terms().timeout();
    return timeout == null
        ? () -> {}
        : services
            .clock()
            .schedule(
                timeout,
                () -> {
                  timedOut.set(!delivery.aborted());
                  delivery.abort();
                });
  }

  private static Failure timeout(Call call) {
    return new Failure(
        call.step(),
        Failure.Kind.TIMEOUT,
        "it was stopped after its timeout of "
            + Texts.duration(requireNonNull(call.terms().timeout()))
            + ".",
        "",
        false);
  }

  private static Performed failed(Call call, Throwable cause) {
    return call.effect() instanceof Effect.Task
        ? Performed.threw(failure(call, cause), cause)
        : Performed.failed(failure(call, cause));
  }

  private static Failure failure(Call call, Throwable cause) {
    return switch (call.effect()) {
      case Effect.Command command ->
          Texts.failure(
              call.step(),
              Failure.Kind.COMMAND,
              "`" + command.arguments().getFirst() + "` could not be run: ",
              cause);
      case Effect.Save save ->
          Texts.failure(
              call.step(),
              Failure.Kind.ARTIFACT,
              "'" + save.path() + "' could not be written: ",
              cause);
      case Effect.Task task ->
          Texts.failure(
              call.step(), Failure.Kind.TASK, "the action '" + task.name() + "' threw ", cause);
      case Effect.Tool tool ->
          Texts.failure(call.step(), Failure.Kind.TASK, "The tool threw ", cause);
      default -> Texts.failure(call.step(), Failure.Kind.TASK, "", cause);
    };
  }

  private Callable<Performed> work(Delivery delivery, List<String> prompt) {
    Optional<Performed> placeholder = dryRun ? DryRun.instead(delivery.call) : Optional.empty();
    if (placeholder.isPresent()) {
      return placeholder::get;
    }
    return switch (delivery.call.effect()) {
      case Effect.Agent agent -> () -> agents.call(agent, delivery, prompt);
      case Effect.Command command -> () -> Performed.value(delivery.execute(command.arguments()));
      case Effect.Task task -> () -> Performed.value(act(action(task, delivery), task, delivery));
      case Effect.Tool tool ->
          () -> {
            Action<?, ?> action =
                permitted(tool.action(), tool.name(), tool.input(), tool.fromScript(), delivery);
            return Performed.value(tool.onlyAsks() ? "" : serve(action, tool.input(), delivery));
          };
      case Effect.Save save ->
          () ->
              Performed.value(
                  save(delivery.scene, delivery.step(), delivery.call.worktree(), save));
      case Effect.Isolate isolate -> () -> isolate(isolate, delivery);
      case Effect.Integrate integrate -> () -> integrate(integrate.worktree(), delivery);
      case Effect.Deliver deliver when deliver.submission().isPresent() ->
          () -> submit(deliver.submission().orElseThrow(), delivery);
      case Effect.Deliver deliver ->
          () ->
              Performed.value(
                  delivery
                      .scene
                      .places()
                      .checkout()
                      .offer(
                          delivery.runId(),
                          delivery.idempotencyKey(),
                          deliver.agreed()::equals,
                          deliver.artifacts()));
      case Effect.Run run -> () -> run.code().apply(delivery);
    };
  }

  private Action<?, ?> action(Effect.Task task, Delivery delivery) {
    return task.action() != null
        ? task.action()
        : permitted(null, task.name(), task.input(), task.fromScript(), delivery);
  }

  /** An agent step's own tool, or else the host's: this is the one way to a tool. */
  private Action<?, ?> permitted(
      @Nullable Action<?, ?> own,
      String name,
      JsonNode input,
      boolean fromScript,
      Delivery delivery) {
    Action<?, ?> tool = own != null ? own : services.tools().get(name);
    Optional<String> refusal;
    if (tool == null) {
      refusal = Optional.of("the host has no such tool");
    } else if (fromScript && tool.privileged()) {
      refusal = Optional.of("a script cannot call a tool that runs code or hands out work");
    } else {
      refusal =
          services
              .toolPolicy()
              .refusal(
                  new ToolPolicy.Call(
                      delivery.runId(), delivery.step(), name, input.deepCopy(), fromScript));
    }
    if (refusal.isPresent()) {
      throw new WorkbenchException("the tool '" + name + "' was refused: " + refusal.get());
    }
    // A tool's input has no Java type at the step, so nothing has checked it yet.
    List<String> errors = Schemas.of(requireNonNull(tool).input()).errors(input);
    if (!errors.isEmpty()) {
      throw new WorkbenchException(
          "the input does not fit the tool '" + name + "': " + String.join("; ", errors));
    }
    return tool;
  }

  /**
   * Once a tool has returned, its effect stands: nothing about its result may make it look failed.
   */
  private <I> String serve(Action<I, ?> tool, JsonNode input, Delivery delivery) throws Exception {
    Object output = services.actions().run(tool, tool.input().fromJson(input), delivery);
    if (output == null || output instanceof Done) {
      return "Done.";
    }
    try {
      JsonNode json = Json.tree(output);
      return ToolCalls.clip(json.isTextual() ? json.textValue() : json.toString());
    } catch (IllegalArgumentException | StackOverflowError e) {
      return "Done, but its result cannot be written as JSON.";
    }
  }

  private <I> JsonNode act(Action<I, ?> action, Effect.Task task, Delivery delivery)
      throws Exception {
    I input =
        task.value() != null
            ? ExprRef.<I>cast(task.value().get())
            : action.input().fromJson(task.input());
    Object output = services.actions().run(action, input, delivery);
    if (output == null) {
      throw new WorkbenchException(
          "the action '" + task.name() + "' returned null. Return a value, or an Optional.");
    }
    JsonNode json = Json.tree(output).deepCopy();
    Schemas.requireFit(task.output(), json, "the output of '" + task.name() + "'");
    return json;
  }

  /** Writes and indexes an artifact. A dry run keeps them all out of the workspace. */
  public Artifact save(Scene scene, String step, List<String> worktree, Effect.Save save)
      throws IOException {
    byte[] bytes =
        save.content().isBinary()
            ? save.content().binaryValue()
            : (Json.text(save.content()) + (save.content().isTextual() ? "" : "\n"))
                .getBytes(UTF_8);
    boolean inWorkspace = save.inWorkspace() && !dryRun;
    if (inWorkspace) {
      ConfinedFiles.write(scene.places().root(worktree), save.path(), bytes);
      scene.places().publishDocuments();
    } else {
      services.artifacts().write(scene.runId(), save.path(), bytes);
    }
    Artifact artifact =
        new Artifact(save.path(), step, ConfinedFiles.digest(bytes), bytes.length, inWorkspace);
    scene.record(new Event.ArtifactSaved(artifact));
    return artifact;
  }

  private Performed isolate(Effect.Isolate isolate, Delivery delivery)
      throws IOException, InterruptedException {
    Workplaces places = delivery.scene.places();
    if (isolate.name().equals(Effect.Isolate.CHECKOUT)) {
      if (!isolate.close()) {
        Optional<Destination> branch = isolate.destination();
        if (branch.isPresent() && !PrivateCheckout.isOf(places.runFolder())) {
          places.branches(delivery.scene::record).check(branch.get());
        }
        GitWorkspace checkout = places.openCheckout(services.sandboxing().usesBubblewrap());
        if (branch.isPresent()) {
          places.branches(delivery.scene::record).open(branch.get(), isolate.retried());
        } else if (isolate.retried()) {
          places.checkout().catchUp(delivery.runId());
        }
        delivery.scene.record(new Event.CheckoutChanged(Optional.of(checkout.root().toString())));
        return setUp(checkout, delivery);
      }
      if (places.removeCheckoutIfDelivered()) {
        delivery.scene.record(new Event.CheckoutChanged(Optional.empty()));
      } else {
        List<String> own = places.checkout().madeByHand();
        if (!own.isEmpty()) {
          delivery.scene.record(
              new Event.MessagePosted(
                  "",
                  "The checkout stays, since no delivery takes what you made there: %s. Copy what you want, and then delete the run."
                      .formatted(Texts.list(own))));
        }
      }
      return Performed.value("");
    }
    GitWorkspace around = places.workspace(delivery.call.worktree());
    if (!isolate.close()) {
      delivery.enter(isolate.name());
      return setUp(around.openWorktree(isolate.name()), delivery);
    }
    Worktree worktree = around.closeWorktree(isolate.name());
    delivery.scene.record(new Event.WorktreeChanged(worktree));
    return Performed.value(worktree);
  }

  /** Whatever keeps a verified change from its branch is for the user to mend. */
  private static Performed submit(Submission submission, Delivery delivery) {
    delivery.secrets.search();
    try {
      return Performed.value(
          delivery
              .scene
              .places()
              .branches(delivery.scene::record)
              .deliver(delivery.step(), delivery.idempotencyKey(), submission, delivery::mask));
    } catch (WorkbenchException e) {
      return delivery.aborted()
          ? Performed.interrupted()
          : Performed.failed(
              new Failure(
                  delivery.step(),
                  Failure.Kind.BLOCKED,
                  Texts.detail(String.valueOf(e.getMessage())),
                  "",
                  false));
    }
  }

  /** Runs the host's setup command in a new checkout or worktree, and gives its folder. */
  private static Performed setUp(GitWorkspace workspace, Delivery delivery)
      throws IOException, InterruptedException {
    List<String> setup = delivery.scene.places().setup();
    if (!setup.isEmpty() && !workspace.isSetUp()) {
      CommandResult result = delivery.check(setup);
      if (!result.succeeded()) {
        return Performed.failed(
            new Failure(
                delivery.step(),
                Failure.Kind.COMMAND,
                "the setup command `%s` exited with %d in %s. Mend it, and resume."
                    .formatted(String.join(" ", setup), result.exitCode(), workspace.root()),
                Texts.detail(result.output()),
                false));
      }
      workspace.markSetUp();
    }
    return Performed.value(workspace.root().toString());
  }

  private static Performed integrate(Worktree worktree, Delivery delivery) {
    Integration integration =
        delivery.scene.places().workspace(delivery.call.worktree()).integrate(worktree);
    if (integration.succeeded()) {
      delivery.scene.record(
          new Event.WorktreeChanged(
              new Worktree(worktree.name(), worktree.folder(), worktree.base(), List.of())));
    }
    return Performed.value(integration);
  }
}
