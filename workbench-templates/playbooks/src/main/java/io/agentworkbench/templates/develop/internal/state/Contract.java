package io.agentworkbench.templates.develop.internal.state;

import io.agentworkbench.Reply;
import io.agentworkbench.templates.develop.DevelopRequest;
import io.agentworkbench.templates.develop.Screen;
import io.agentworkbench.templates.develop.answers.Brief;
import io.agentworkbench.templates.develop.answers.Concern;
import io.agentworkbench.templates.develop.answers.Plan;
import io.agentworkbench.templates.develop.answers.Proposal;
import io.agentworkbench.templates.develop.answers.TaskType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.immutables.value.Value;

/** What is to be done, and on which terms. Every agent is given it, so it holds no finding. */
@Value.Immutable
public interface Contract extends WithContract {
  /** The contract as the intake leaves it. */
  static Contract of(
      DevelopRequest request, Setup setup, Brief brief, Stakes stakes, Yardsticks yardsticks) {
    return ImmutableContract.builder()
        .request(request)
        .setup(setup)
        .brief(brief)
        .risks(brief.risks())
        .stakes(stakes)
        .yardsticks(yardsticks)
        .background(ImmutableBackground.builder().build())
        .scope(ImmutableScope.builder().wanted(brief.allowedPaths()).build())
        .build();
  }

  DevelopRequest request();

  Setup setup();

  Brief brief();

  Stakes stakes();

  Yardsticks yardsticks();

  Background background();

  Scope scope();

  List<Decision> decisions();

  Optional<Plan> plan();

  /** Whether the plan has a document. A small, safe one travels in the contract alone. */
  @Value.Default
  default boolean planDocument() {
    return false;
  }

  /** What the developer has asked to have changed, in order. */
  List<String> changesWanted();

  /**
   * Whether the work that is due is the developer's request, for which the plan stands unless the
   * implementer says otherwise.
   */
  @Value.Default
  default boolean amending() {
    return false;
  }

  /** The ids of the criteria that, by the latest review, a later request has overruled. */
  List<String> supersededCriteria();

  /** What the intake and every plan have said could go wrong. */
  List<String> risks();

  /** Counts the times that the contract has called for work. */
  @Value.Default
  default int revision() {
    return 1;
  }

  default Level level() {
    return stakes().level();
  }

  default TaskType type() {
    return request().screens().isEmpty() ? brief().type() : TaskType.VISUAL_IMPLEMENTATION;
  }

  default List<Screen> screens() {
    if (type() != TaskType.VISUAL_IMPLEMENTATION && type() != TaskType.MIXED) {
      return List.of();
    }
    return request().screens().isEmpty()
        ? brief().screens().stream()
            .map(
                it ->
                    new Screen(
                        it.name(),
                        it.reference(),
                        it.target(),
                        it.width(),
                        it.scrollY(),
                        it.setup()))
            .toList()
        : request().screens();
  }

  /** The acceptance criteria. What the developer asks for joins them. */
  default List<String> criteria() {
    List<String> agreed = brief().acceptanceCriteria();
    return Stream.concat(
            (agreed.isEmpty() ? List.of(request().goal()) : agreed).stream(),
            changesWanted().stream()
                .map(change -> "The developer's request is carried out: " + change))
        .toList();
  }

  default List<Decision> decisions(Decision.Status status) {
    return decisions().stream().filter(decision -> decision.status() == status).toList();
  }

  /** The decisions that the user has rejected since an earlier version. */
  default List<Decision> rejectedSince(Contract before) {
    return decisions(Decision.Status.REJECTED).stream()
        .filter(decision -> !before.decisions().contains(decision))
        .toList();
  }

  /** The contract, calling for new work. */
  default Contract revised() {
    return withRevision(revision() + 1);
  }

  /** The contract with a further request of the developer's. */
  default Contract requesting(String change) {
    return withChangesWanted(Lists.plus(changesWanted(), change));
  }

  /** The decisions that a request has come after, and may have overruled. */
  default List<Decision> earlierDecisions() {
    return decisions().stream()
        .filter(it -> it.supersededBy().isEmpty() && it.requests() < changesWanted().size())
        .toList();
  }

  /** The contract in which the requests that came after these decisions have overruled them. */
  default Contract superseding(List<Decision> overruled) {
    return withDecisions(
        decisions().stream()
            .map(
                it ->
                    overruled.contains(it)
                        ? it.withSupersededBy(
                            String.join(
                                " / ",
                                changesWanted().subList(it.requests(), changesWanted().size())))
                        : it)
            .toList());
  }

  /** A technical proposal is in the review package, so the developer's approval confirms it. */
  default Contract confirmedBy(Reply approval) {
    return withDecisions(
        decisions().stream()
            .map(it -> it.unresolved() && !it.needsApproval() ? it.withConfirmation(approval) : it)
            .toList());
  }

  default Contract atStake(List<Concern> more) {
    return withStakes(stakes().and(more));
  }

  default Contract levelled(Level level, String reason) {
    return withStakes(stakes().levelled(level, reason));
  }

  /** The contract with what the user was asked, and replied. */
  default Contract clarified(List<Exchange> replies) {
    return withBackground(
        background().withClarifications(Lists.union(background().clarifications(), replies)));
  }

  /** Records the proposals that are new. */
  default Contract proposing(Duty owner, List<Proposal> proposals) {
    List<Decision> all = new ArrayList<>(decisions());
    for (Proposal proposal : proposals) {
      if (all.stream()
          .noneMatch(known -> known.supersededBy().isEmpty() && known.restatedBy(proposal))) {
        all.add(
            ImmutableDecision.builder()
                .id("D" + (all.size() + 1))
                .owner(owner.id())
                .proposal(proposal)
                .requests(changesWanted().size())
                .build());
      }
    }
    return withDecisions(all);
  }
}
