package io.agentworkbench.templates.develop.internal.policy;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.templates.develop.answers.Concern;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Decision;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Whether a developer must look at the result, and why. */
public record ReviewRequirement(Need need, String reason) {
  private static final Set<Concern> LEFT_TO_AGENTS =
      Set.of(Concern.CROSS_MODULE, Concern.BINARY_FILE);

  /** Only {@code REQUIRED} holds the run. */
  public enum Need {
    REQUIRED,
    RECOMMENDED,
    NOT_REQUIRED
  }

  public static ReviewRequirement of(Contract contract) {
    List<String> reasons = new ArrayList<>();
    if (contract.request().developerReview()) {
      reasons.add("the user asked for it");
    }
    List<Concern> concerns =
        contract.stakes().concerns().stream()
            .filter(concern -> !LEFT_TO_AGENTS.contains(concern))
            .toList();
    if (Needs.change(contract) && !concerns.isEmpty()) {
      reasons.add("at stake: " + Levels.words(concerns));
    }
    if (Needs.browser(contract) && !concerns.contains(Concern.USER_VISIBLE_BEHAVIOUR)) {
      reasons.add("users will see the change");
    }
    String unconfirmed =
        contract.decisions().stream()
            .filter(Decision::unresolved)
            .map(Decision::id)
            .collect(joining(", "));
    if (!unconfirmed.isEmpty()) {
      reasons.add("unconfirmed decisions: " + unconfirmed);
    }
    if (contract.brief().intentUnclear()) {
      reasons.add("the intent was unclear");
    }
    if (contract.yardsticks().checksWaivedBy().isPresent()) {
      reasons.add("no check was run");
    }

    if (!reasons.isEmpty()) {
      return new ReviewRequirement(Need.REQUIRED, String.join("; ", reasons));
    }
    if (Needs.fullProcess(contract)) {
      return new ReviewRequirement(
          Need.RECOMMENDED, "an L2 change with nothing at stake that needs a person");
    }
    return new ReviewRequirement(
        Need.NOT_REQUIRED,
        Needs.change(contract) ? "a small change of low risk" : "no file changes");
  }

  public boolean required() {
    return need == Need.REQUIRED;
  }

  public String label() {
    return need.name().replace('_', ' ');
  }
}
