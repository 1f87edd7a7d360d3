package io.agentworkbench.templates.develop.internal.policy;

import io.agentworkbench.Judgement;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.develop.answers.Handoff;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Decision;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.ArrayList;
import java.util.List;

/** What a handoff must hold before anyone reviews the change. */
public final class Handoffs {
  private static final int SMALL_FILES = 3;
  private static final int SMALL_LINES = 100;

  private Handoffs() {}

  public static Judgement complete(Handoff handoff, Task task) {
    Contract contract = task.contract();
    if (handoff.status() == Handoff.Status.NEEDS_PLAN && !contract.amending()) {
      return Judgement.fail(
          "NEEDS_PLAN is only for a request of the developer's that no plan has covered yet. Your changes are kept; go on with the work.");
    }
    List<String> gaps = new ArrayList<>();
    blank(gaps, "summary", handoff.summary());
    if (handoff.status() == Handoff.Status.NEEDS_DECISION) {
      List<String> closed = Grants.neverWritable(contract, handoff.neededPaths());
      if (!closed.isEmpty()) {
        return Judgement.fail(
            "No agent may change "
                + String.join(", ", closed)
                + ", whatever the user replies. Finish without, and say under 'limits' what the user must change there.");
      }
      if (handoff.neededPaths().isEmpty()
          && contract.proposing(Duty.IMPLEMENTER, handoff.decisions()).decisions().stream()
              .noneMatch(Decision::awaitsUser)) {
        return Judgement.fail(
            "NEEDS_DECISION is only for a new decision in 'decisions' that waits for the user, or for 'neededPaths'. Technical choices are yours, and the contract's decisions stand. Your changes are kept; go on with the work.");
      }
    }
    if (handoff.status() == Handoff.Status.DONE) {
      Handoff.Walkthrough walkthrough = handoff.walkthrough();
      blank(gaps, "compatibility", handoff.compatibility());
      blank(gaps, "walkthrough.callChain", walkthrough.callChain());
      if (task.work().fullWalkthrough()) {
        gaps.addAll(leftOut(walkthrough));
      }
      untraced(gaps, "requirements", Criteria.ids(contract), handoff.requirements());
      List<String> confirmed =
          contract.decisions(Decision.Status.CONFIRMED).stream().map(Decision::id).toList();
      untraced(gaps, "confirmedDecisions", confirmed, handoff.confirmedDecisions());
    }
    return gaps.isEmpty()
        ? Grants.usable(handoff.neededPaths())
        : Judgement.fail(
            "The handoff is incomplete. Your changes are kept; answer again with "
                + String.join("; ", gaps)
                + ".");
  }

  /**
   * What the reviewers made of the walkthrough. What it cites was looked up before they read it.
   */
  static Judgement truthful(Task task) {
    if (task.work().handoff().isEmpty()) {
      return Judgement.notNeeded();
    }
    if (task.results().examinedWalkthrough().isEmpty()) {
      return Judgement.unchecked("no reviewer has read it");
    }
    List<String> errors = task.results().walkthroughErrors();
    return errors.isEmpty()
        ? Judgement.pass("the reviewer has read it against the diff")
        : Judgement.fail(String.join(" ", errors));
  }

  /** Whether a walkthrough that was found wrong has been written anew since. */
  public static boolean corrected(Task task) {
    return !task.results().walkthroughErrors().isEmpty()
        && !task.work()
            .handoff()
            .map(Handoff::walkthrough)
            .equals(task.results().examinedWalkthrough());
  }

  /** The parts that only a small change may leave empty, and that this walkthrough does. */
  public static List<String> leftOut(Handoff.Walkthrough walkthrough) {
    List<String> gaps = new ArrayList<>();
    blank(gaps, "walkthrough.abstractions", walkthrough.abstractions());
    blank(gaps, "walkthrough.tradeOffs", walkthrough.tradeOffs());
    blank(gaps, "walkthrough.whereToExtend", walkthrough.whereToExtend());
    blank(gaps, "walkthrough.whereToDebug", walkthrough.whereToDebug());
    return gaps;
  }

  public static boolean small(Diff diff) {
    return diff.files().size() <= SMALL_FILES && diff.lines() <= SMALL_LINES;
  }

  private static void blank(List<String> gaps, String field, String value) {
    if (value.isBlank()) {
      gaps.add("'" + field + "'");
    }
  }

  private static void untraced(
      List<String> gaps, String field, List<String> ids, List<Handoff.Trace> traces) {
    List<String> traced =
        traces.stream()
            .filter(trace -> !trace.where().isBlank() && !trace.test().isBlank())
            .map(Handoff.Trace::id)
            .toList();
    List<String> missing = Criteria.missing(ids, traced);
    if (!missing.isEmpty()) {
      gaps.add("the code and test of " + String.join(", ", missing) + " in '" + field + "'");
    }
  }
}
