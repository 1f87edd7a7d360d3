package io.agentworkbench.templates.develop.internal.policy;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.templates.develop.internal.answers.Concern;
import io.agentworkbench.templates.develop.internal.state.Decision;
import io.agentworkbench.templates.develop.internal.state.Task;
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

  public static ReviewRequirement of(Task task) {
    List<String> reasons = new ArrayList<>();
    if (task.request().developerReview()) {
      reasons.add("the user asked for it");
    }
    List<Concern> concerns =
        task.concerns().stream().filter(concern -> !LEFT_TO_AGENTS.contains(concern)).toList();
    if (Needs.change(task) && !concerns.isEmpty()) {
      reasons.add("at stake: " + Levels.words(concerns));
    }
    if (Needs.browser(task) && !concerns.contains(Concern.USER_VISIBLE_BEHAVIOUR)) {
      reasons.add("users will see the change");
    }
    String unconfirmed =
        task.decisions().stream()
            .filter(Decision::unresolved)
            .map(Decision::id)
            .collect(joining(", "));
    if (!unconfirmed.isEmpty()) {
      reasons.add("unconfirmed decisions: " + unconfirmed);
    }
    if (task.brief().intentUnclear()) {
      reasons.add("the intent was unclear");
    }
    if (task.checksWaivedBy().isPresent()) {
      reasons.add("no check was run");
    }
    if (reasons.isEmpty() && !task.developerReplies().isEmpty()) {
      reasons.add("the developer has replied to an earlier version");
    }
    if (!reasons.isEmpty()) {
      return new ReviewRequirement(Need.REQUIRED, String.join("; ", reasons));
    }
    if (Needs.implementer(task)) {
      return new ReviewRequirement(
          Need.RECOMMENDED, "an L2 change with nothing at stake that needs a person");
    }
    return new ReviewRequirement(
        Need.NOT_REQUIRED, Needs.change(task) ? "a small change of low risk" : "no file changes");
  }

  public boolean required() {
    return need == Need.REQUIRED;
  }

  public String label() {
    return need.name().replace('_', ' ');
  }
}
