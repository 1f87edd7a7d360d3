package io.agentworkbench.templates.develop.internal.documents;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Reply;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.templates.blocks.internal.CheckRun;
import io.agentworkbench.templates.develop.internal.answers.Concern;
import io.agentworkbench.templates.develop.internal.answers.TaskType;
import io.agentworkbench.templates.develop.internal.policy.Criteria;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Decision;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.workspace.Baseline;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the contract and every document may show. It holds no finding, so it suits a blind reviewer.
 */
final class TaskView {
  private TaskView() {}

  static View of(Task task) {
    List<String> ids = Criteria.ids(task);
    Baseline baseline = task.setup().baseline();
    return new View()
        .put("taskId", task.setup().taskId())
        .put("request", task.request().goal())
        .put("brief", task.brief())
        .put("type", task.type().title())
        .put("ticket", task.type() == TaskType.ISSUE)
        .put("changesFiles", Needs.change(task))
        .put("level", task.level())
        .put("levelHistory", task.levelHistory())
        .put("concerns", task.concerns().stream().map(Concern::words).collect(joining(", ")))
        .put(
            "criteria",
            IntStream.range(0, ids.size())
                .mapToObj(n -> Map.of("id", ids.get(n), "text", task.criteria().get(n)))
                .toList())
        .put("allowedPaths", Grants.scope(task))
        .put("branch", baseline.branch().orElse("(detached)"))
        .put("commit", baseline.commit().orElse("(no commits)"))
        .put("usersFiles", few(Grants.usersOwn(task)))
        .put("authorisedFiles", few(task.authorised()))
        .put("checks", task.checks())
        .put("alreadyRed", task.baselineChecks().map(CheckRun::failed).orElse(List.of()))
        .put("research", research(task))
        .put("diagnosis", task.diagnosis())
        .put("clarifications", task.clarifications())
        .put("plan", task.plan())
        .put(
            "decisions",
            task.decisions().stream().map(decision -> decision(decision, task)).toList())
        .put(
            "productDecisions",
            task.decisions().stream()
                .filter(Decision::needsProductApproval)
                .map(decision -> decision(decision, task))
                .toList())
        .put(
            "unresolved",
            task.decisions().stream()
                .filter(decision -> decision.unresolved() && confirmation(decision, task).isEmpty())
                .map(decision -> decision(decision, task))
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

  private static List<View> research(Task task) {
    return Stream.concat(
            task.repoNotes().stream()
                .map(notes -> new View().put("where", "Repository").put("notes", notes)),
            task.webNotes().stream()
                .map(notes -> new View().put("where", "Web").put("notes", notes)))
        .toList();
  }

  /** A technical proposal is in the review package, so the developer's approval confirms it. */
  private static Optional<Reply> confirmation(Decision decision, Task task) {
    return task.approval()
        .filter(unused -> decision.unresolved() && !decision.needsProductApproval());
  }

  private static View decision(Decision decision, Task task) {
    Optional<Reply> confirmation = confirmation(decision, task);
    String productApproval =
        switch (decision.status()) {
          case CONFIRMED -> "Approved";
          case REJECTED -> "Rejected";
          case PROPOSED, DEFERRED -> "Pending";
        };
    return new View()
        .put("id", decision.id())
        .put("proposal", decision.proposal())
        .put("origin", decision.origin())
        .put("owner", decision.owner())
        .put("status", confirmation.isPresent() ? Decision.Status.CONFIRMED : decision.status())
        .put("productApproval", decision.needsProductApproval() ? productApproval : "Not required")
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
}
