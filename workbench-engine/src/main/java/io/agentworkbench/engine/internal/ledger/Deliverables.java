package io.agentworkbench.engine.internal.ledger;

import com.google.common.collect.Sets;
import io.agentworkbench.run.Artifact;
import io.agentworkbench.run.Confinement;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.GateResult;
import io.agentworkbench.run.Message;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.workspace.DeliveredBranch;
import io.agentworkbench.workspace.Worktree;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The gates, artifacts, messages and worktrees of a run, each in its latest state. */
public final class Deliverables {
  private record Place(boolean inWorkspace, String path) {}

  private final Set<Confinement> confinement = EnumSet.noneOf(Confinement.class);
  private final Map<String, GateResult> gates = new LinkedHashMap<>();
  private final Map<Place, Artifact> artifacts = new LinkedHashMap<>();
  private final Map<Event.MessagePosted, Message> messages = new LinkedHashMap<>();
  private final Map<String, Worktree> worktrees = new LinkedHashMap<>();
  private final Map<String, Set<String>> deliveries = new ConcurrentHashMap<>();

  private final Map<String, DeliveredBranch> branches = new LinkedHashMap<>();
  private Optional<String> checkout = Optional.empty();

  Deliverables() {}

  Optional<String> checkout() {
    return checkout;
  }

  /** The files that calls of this step have produced. */
  public Set<String> delivered(String step) {
    return deliveries.getOrDefault(step, Set.of());
  }

  public List<GateResult> gates() {
    return List.copyOf(gates.values());
  }

  public List<Artifact> artifacts() {
    return List.copyOf(artifacts.values());
  }

  Set<Confinement> confinement() {
    return Sets.immutableEnumSet(confinement);
  }

  List<Message> messages() {
    return List.copyOf(messages.values());
  }

  public List<DeliveredBranch> branches() {
    return List.copyOf(branches.values());
  }

  List<Worktree> worktrees() {
    return List.copyOf(worktrees.values());
  }

  boolean isNews(Event event) {
    return switch (event) {
      case Event.Confined(Confinement by) -> !confinement.contains(by);
      case Event.GateChecked(GateResult gate) -> !gate.equals(gates.get(gate.step()));
      case Event.ArtifactSaved(Artifact artifact) ->
          !artifact.equals(artifacts.get(place(artifact)));
      case Event.MessagePosted message -> !messages.containsKey(message);
      case Event.CheckoutChanged changed -> !changed.folder().equals(checkout);
      case Event.BranchDelivered(DeliveredBranch branch) ->
          !branch.equals(branches.get(branch.name()));
      default -> true;
    };
  }

  void apply(RunEvent entry) {
    switch (entry.event()) {
      case Event.Confined(Confinement by) -> confinement.add(by);
      case Event.GateChecked(GateResult gate) -> gates.put(gate.step(), gate);
      case Event.ArtifactSaved(Artifact artifact) -> {
        artifacts.put(place(artifact), artifact);
        deliveries
            .computeIfAbsent(artifact.step(), step -> ConcurrentHashMap.newKeySet())
            .add(artifact.path());
      }
      case Event.MessagePosted message ->
          messages.put(
              message, new Message(entry.runId(), message.step(), entry.time(), message.text()));
      case Event.WorktreeChanged(Worktree worktree) ->
          worktrees.compute(
              worktree.name(), (name, old) -> worktree.changed().isEmpty() ? null : worktree);
      case Event.CheckoutChanged changed -> checkout = changed.folder();
      case Event.BranchDelivered(DeliveredBranch branch) -> branches.put(branch.name(), branch);
      default -> {}
    }
  }

  void retired(Event.Retired retired) {
    retired.calls().forEach(gates::remove);
  }

  private static Place place(Artifact artifact) {
    return new Place(artifact.inWorkspace(), artifact.path());
  }
}
