package io.agentworkbench.templates.develop.internal.documents;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.agent.Route;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.policy.ReviewRequirement;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Decision;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Setup;
import java.util.List;

/** The values of the task contract that goes with every delegation. */
public final class ContractView {
  private ContractView() {}

  public static View of(Contract contract, String role, List<Setup.SkillUse> skills) {
    Setup setup = contract.setup();
    List<String> wanted = Lists.union(Grants.toAskFor(contract), Grants.offered(contract));
    ReviewRequirement review = ReviewRequirement.of(contract);
    return TaskView.of(contract)
        .put("role", role)
        .put(
            "allowedPaths",
            PathPatterns.effective(Grants.writable(contract)).stream()
                .filter(
                    pattern ->
                        !pattern.startsWith("!") || contract.scope().patterns().contains(pattern))
                .toList())
        .put(
            "usersFiles",
            TaskView.few(
                Grants.usersOwn(contract).stream().filter(path -> !wanted.contains(path)).toList()))
        .put("wantedFiles", wanted)
        .put(
            "restatedGoal",
            contract.brief().goal().equals(contract.request().goal())
                ? ""
                : contract.brief().goal())
        .put("requested", !contract.changesWanted().isEmpty())
        .put(
            "earlierDecisions",
            contract.earlierDecisions().stream().map(Decision::id).collect(joining(", ")))
        .put("planUpset", contract.background().planUpset().orElse(""))
        .put(
            "route",
            setup.routes().getOrDefault(role, List.of()).stream().findFirst().orElse(Route.any()))
        .put(
            "skills",
            skills.stream()
                .filter(use -> !use.installed().isEmpty())
                .map(use -> use.name() + (use.required() ? " (required)" : " (optional)"))
                .collect(joining(", ")))
        .put("rules", setup.rules().covering(contract.scope().wanted()))
        .put("codeGraph", setup.codeGraph())
        .put("minutes", setup.minutes())
        .put("directWork", contract.background().directWork().orElse(""))
        .put("developerReview", review.label() + " (" + review.reason() + ")")
        .put(
            "screens",
            contract.screens().stream()
                .map(
                    screen ->
                        new View()
                            .put("screen", screen)
                            .put(
                                "viewport",
                                screen.width() > 0
                                    ? screen.width() + " CSS pixels wide"
                                    : "the size of the reference image"))
                .toList());
  }
}
