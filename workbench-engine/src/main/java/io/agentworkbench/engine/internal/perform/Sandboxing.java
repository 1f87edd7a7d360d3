package io.agentworkbench.engine.internal.perform;

import io.agentworkbench.engine.internal.interpreter.Effect;
import io.agentworkbench.engine.internal.process.Bubblewrap;
import io.agentworkbench.engine.internal.workspace.CacheLayers;
import io.agentworkbench.engine.internal.workspace.GitWorkspace;
import io.agentworkbench.engine.internal.workspace.Isolation;
import io.agentworkbench.engine.internal.workspace.Overlays;
import io.agentworkbench.engine.internal.workspace.TreeCopy;
import io.agentworkbench.run.Confinement;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.SandboxSettings;
import io.agentworkbench.run.SandboxSettings.Mode;
import io.agentworkbench.run.SandboxSettings.Network;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Bounds;
import io.agentworkbench.spi.Bounds.Access;
import io.agentworkbench.spi.Launcher;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Decides what confines the processes of a call, and starts them so. */
public record Sandboxing(SandboxSettings settings, Optional<Launcher> host) {
  /** Starts an agent's program or a command, and puts its confinement on record. */
  Process start(Delivery delivery, ProcessBuilder process) throws IOException {
    Optional<String> refusal = refusal(delivery);
    if (refusal.isPresent()) {
      throw new IOException(refusal.get());
    }
    Confinement by = confinement(delivery);
    if (by != Confinement.NONE || delivery.isolation().isPresent()) {
      delivery.scene.record(new Event.Confined(by));
    }
    Optional<TreeCopy> copy = delivery.copies.current();
    Overlays overlays =
        copy.map(TreeCopy::overlays).orElseGet(() -> new Overlays(delivery.runFolder()));
    // Two processes that write to one overlay would each find the other's files stale.
    boolean shared =
        copy.isEmpty()
            && delivery.call.forked()
            && !readOnly(delivery)
            && !(delivery.call.effect() instanceof Effect.Isolate);
    if (by != Confinement.BUBBLEWRAP
        || shared
        || plan(delivery, process).hidesInWorkplace(settings)) {
      overlays.fill();
    }
    return switch (by) {
      case HOST -> host.orElseThrow().start(process, bounds(delivery, process));
      case BUBBLEWRAP -> inBubblewrap(delivery, process, overlays);
      case AGENT_PROGRAM, NONE -> Launcher.here(process);
    };
  }

  private Process inBubblewrap(Delivery delivery, ProcessBuilder process, Overlays overlays)
      throws IOException {
    BoundsPlan plan = fullPlan(delivery, process);
    Bounds bounds = plan.bounds(network(delivery));
    List<Bubblewrap.Overlay> dependencies =
        overlays.in(delivery.isolation().map(Isolation::top).orElseGet(delivery::root));
    return cacheLayers(delivery)
        .start(
            plan.caches(),
            caches ->
                new Bubblewrap(Stream.concat(caches.stream(), dependencies.stream()).toList())
                    .start(process, bounds));
  }

  private static CacheLayers cacheLayers(Delivery delivery) throws IOException {
    Path run = delivery.runFolder();
    Optional<TreeCopy> copy = delivery.copies.current();
    if (copy.isPresent()) {
      return CacheLayers.ofCopy(run, copy.get());
    } else if (delivery.call.effect() instanceof Effect.Agent) {
      return CacheLayers.ofAgents(run);
    } else if (delivery.call.effect() instanceof Effect.Isolate isolate
        && isolate.name().equals(Effect.Isolate.CHECKOUT)) {
      GitWorkspace checkout = delivery.scene.places().workspace(List.of());
      if (checkout.isFirst(checkout.digest())) {
        return CacheLayers.ofStart(run);
      }
    }
    return CacheLayers.ofCommands(run);
  }

  /** An action is the host's own code, and may need its credentials and the run's folder. */
  Process startForAction(Delivery delivery, ProcessBuilder process) throws IOException {
    Optional<Path> folder = Optional.ofNullable(process.directory()).map(File::toPath);
    Optional<TreeCopy> copy = folder.flatMap(delivery.copies::around);
    if (copy.isPresent()) {
      copy.get().overlays().fill();
    } else if (folder.isPresent() && folder.get().startsWith(delivery.root())) {
      new Overlays(delivery.runFolder()).fill();
    }
    if (host.isEmpty()) {
      return Launcher.here(process);
    }
    SortedMap<Path, Access> paths = new TreeMap<>();
    paths.put(delivery.root().toRealPath(), Access.WRITE);
    paths.put(delivery.runFolder().toRealPath(), Access.WRITE);
    return host.get().start(process, new Bounds(paths, Map.of(), true));
  }

  /** Why the call must not start a process, if it needs a sandbox and can have none. */
  Optional<String> refusal(Delivery delivery) {
    if (!insists(delivery)) {
      return Optional.empty();
    }
    String need =
        settings.mode() == Mode.REQUIRED
            ? "the sandbox is required"
            : "closing the network takes the sandbox";
    return obstacle(delivery).map(why -> need + ", but " + why);
  }

  /** What an agent's program is to enforce by itself, for want of a sandbox around it. */
  Optional<Bounds> leftToProgram(Delivery delivery) throws IOException {
    return confinement(delivery) == Confinement.AGENT_PROGRAM
        ? Optional.of(bounds(delivery, new ProcessBuilder()))
        : Optional.empty();
  }

  Confinement confinement(Delivery delivery) {
    boolean wanted =
        insists(delivery) || (settings.mode() == Mode.AUTO && delivery.isolation().isPresent());
    if ((wanted || host.isPresent()) && obstacle(delivery).isEmpty()) {
      return host.isPresent() ? Confinement.HOST : Confinement.BUBBLEWRAP;
    }
    return wanted && delivery.runtime().filter(AgentRuntime::hasOwnSandbox).isPresent()
        ? Confinement.AGENT_PROGRAM
        : Confinement.NONE;
  }

  /** Whether it does so for the commands of an isolated run. */
  boolean usesBubblewrap() {
    return settings.mode() != Mode.OFF && host.isEmpty() && Bubblewrap.problem().isEmpty();
  }

  private static boolean readOnly(Delivery delivery) {
    return delivery.call.effect() instanceof Effect.Agent agent && agent.brief().readOnly();
  }

  private boolean insists(Delivery delivery) {
    return settings.mode() == Mode.REQUIRED || (settings.mode() == Mode.AUTO && !network(delivery));
  }

  private Optional<String> obstacle(Delivery delivery) {
    return delivery
        .runtime()
        .filter(runtime -> !runtime.canBeConfined())
        .map(
            runtime ->
                "the runtime '"
                    + runtime.name()
                    + "' has a server start its agent, outside any sandbox. Use another runtime.")
        .or(() -> host.isPresent() ? Optional.empty() : Bubblewrap.problem());
  }

  private boolean network(Delivery delivery) {
    return switch (delivery.call.effect()) {
      case Effect.Agent agent -> settings.network() != Network.CLOSED;
      case Effect.Command command when command.offline() -> false;
      default -> settings.network() == Network.OPEN;
    };
  }

  private static BoundsPlan plan(Delivery delivery, ProcessBuilder process) throws IOException {
    return new BoundsPlan(process, delivery.root().toRealPath(), delivery.isolation());
  }

  private Bounds bounds(Delivery delivery, ProcessBuilder process) throws IOException {
    return fullPlan(delivery, process).bounds(network(delivery));
  }

  private BoundsPlan fullPlan(Delivery delivery, ProcessBuilder process) throws IOException {
    BoundsPlan plan = plan(delivery, process);
    plan.addUsualPlaces();

    if (delivery.call.effect() instanceof Effect.Agent agent) {

      // A program's own sandbox is for its commands, which need none of its state.
      if (confinement(delivery) != Confinement.AGENT_PROGRAM) {
        plan.addNeeds(delivery.runtime().orElseThrow().sandboxNeeds());
      }
      agent.brief().images().forEach(plan::addReadable);
      delivery.exposed.forEach(folder -> plan.addReadable(folder.toString()));
    }
    plan.addWorkplace(delivery.runFolder(), readOnly(delivery));
    plan.addSettings(settings);
    return plan;
  }
}
