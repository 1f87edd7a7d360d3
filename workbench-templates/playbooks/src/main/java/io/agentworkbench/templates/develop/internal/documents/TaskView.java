package io.agentworkbench.templates.develop.internal.documents;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Reply;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.develop.answers.Concern;
import io.agentworkbench.templates.develop.answers.TaskType;
import io.agentworkbench.templates.develop.internal.policy.Criteria;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Decision;
import io.agentworkbench.workspace.Baseline;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the contract and every document may show. It holds no finding, so it suits a blind reviewer.
 */
final class TaskView {
  private TaskView() {}

  static View of(Contract contract) {
    List<String> ids = Criteria.ids(contract);
    Baseline baseline = contract.setup().baseline();
    return new View()
        .put("taskId", contract.setup().taskId())
        .put("request", contract.request().goal())
        .put("brief", contract.brief())
        .put("type", contract.type().title())
        .put("ticket", contract.type() == TaskType.ISSUE)
        .put("changesFiles", Needs.change(contract))
        .put("level", contract.level())
        .put("risks", contract.risks())
        .put("levelHistory", contract.stakes().history())
        .put(
            "concerns",
            contract.stakes().concerns().stream().map(Concern::words).collect(joining(", ")))
        .put(
            "criteria",
            IntStream.range(0, ids.size())
                .mapToObj(
                    n ->
                        Map.of(
                            "id",
                            ids.get(n),
                            "text",
                            contract.criteria().get(n),
                            "superseded",
                            contract.supersededCriteria().contains(ids.get(n))))
                .toList())
        .put("allowedPaths", contract.scope().patterns())
        .put("branch", baseline.branch().orElse("(detached)"))
        .put("commit", baseline.commit().orElse("(no commits)"))
        .put("usersFiles", few(Grants.usersOwn(contract)))
        .put("authorisedFiles", few(contract.scope().authorised()))
        .put("checks", contract.yardsticks().checks())
        .put("alreadyRed", contract.yardsticks().baseline().map(CheckRun::failed).orElse(List.of()))
        .put("research", research(contract))
        .put("diagnosis", contract.background().diagnosis())
        .put("clarifications", contract.background().clarifications())
        .put("plan", contract.plan())
        .put("decisions", contract.decisions().stream().map(TaskView::decision).toList())
        .put(
            "productDecisions",
            contract.decisions().stream()
                .filter(Decision::needsApproval)
                .map(TaskView::decision)
                .toList())
        .put(
            "unresolved",
            contract.decisions().stream()
                .filter(Decision::unresolved)
                .map(TaskView::decision)
                .toList());
  }

  /** A long list of paths would bury everything else. */
  static View few(List<String> paths) {
    int shown = Math.min(paths.size(), 30);
    return new View()
        .put("any", shown > 0)
        .put("paths", paths.subList(0, shown))
        .put("more", shown < paths.size() ? String.valueOf(paths.size() - shown) : "");
  }

  /** Who really answered. */
  static String model(AgentCall call) {
    return call.model()
        .orElse(
            call.route()
                .model()
                .map(asked -> asked + " (asked for; not reported)")
                .orElse("not reported"));
  }

  static String family(AgentCall call) {
    return call.family()
        .map(family -> call.familyVerified() ? family : family + " (unverified)")
        .orElse("unknown");
  }

  private static List<View> research(Contract contract) {
    return Stream.concat(
            contract.background().repoNotes().stream()
                .map(notes -> new View().put("where", "Repository").put("notes", notes)),
            contract.background().webNotes().stream()
                .map(notes -> new View().put("where", "Web").put("notes", notes)))
        .toList();
  }

  private static View decision(Decision decision) {
    Optional<Reply> confirmation = decision.confirmation();
    String productApproval =
        switch (decision.status()) {
          case CONFIRMED -> "Approved";
          case REJECTED -> "Rejected";
          case SUPERSEDED -> "Superseded";
          case PROPOSED, DEFERRED -> "Pending";
        };
    return new View()
        .put("id", decision.id())
        .put("proposal", decision.proposal())
        .put("origin", decision.origin())
        .put("owner", decision.owner())
        .put("status", decision.status())
        .put("supersededBy", decision.supersededBy().orElse(""))
        .put("productApproval", decision.needsApproval() ? productApproval : "Not required")
        .put(
            "approvedBy",
            decision
                .reply()
                .filter(Reply::approved)
                .or(() -> confirmation)
                .map(Reply::by)
                .orElse(""))
        .put(
            "approvalEvidence",
            decision
                .reply()
                .map(
                    reply ->
                        "The reply of "
                            + reply.by()
                            + " to the question on "
                            + decision.id()
                            + ", in the run's journal")
                .or(
                    () ->
                        confirmation.map(
                            reply ->
                                "The developer review by " + reply.by() + ", in the run's journal"))
                .orElse(""))
        .put("userSaid", decision.reply().map(Reply::text).orElse(""))
        .put("explanations", decision.explanations());
  }

  /** The goal that quotes an issue also warns agents against its text, which no reader needs. */
  static void showIssue(View view, String goal, RunResult<?> run) {
    String number = run.labels().get(RunResult.ISSUE);
    if (number == null || !goal.startsWith("Issue " + number + ":")) {
      return;
    }
    String text =
        goal.lines()
            .filter(line -> line.startsWith(">"))
            .map(line -> line.replaceFirst("> ?", ""))
            .collect(Collectors.joining("\n"));
    view.put("request", goal.lines().findFirst().orElseThrow())
        .put("issueText", Optional.of(text).filter(it -> !it.isBlank()));
  }
}
