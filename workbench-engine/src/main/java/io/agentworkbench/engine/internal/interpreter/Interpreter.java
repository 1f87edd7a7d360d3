package io.agentworkbench.engine.internal.interpreter;

import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.internal.graph.Node;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.graph.Scope;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.Spend;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the steps of one scope in order, in plain blocking style. */
record Interpreter(Pass pass, Strand strand, Env env, @Nullable Site parent) {
  /** The value of steps and scopes that have none. */
  static final Object NOTHING = List.of();

  Object run(Scope scope, String path, Object parameter, @Nullable Frame outer) {
    Frame frame = new Frame(scope, parameter, outer);
    if (parent != null) {
      pass.unjudged.enter(parent, frame);
    }
    for (Node node : scope.nodes()) {
      pass.scheduler.checkCancelled();
      String step = path.isEmpty() ? node.segment() : path + "/" + node.segment();
      frame.set(node.slot(), run(new Site(pass, strand, env, frame, node, step, parent)));
    }
    if (parent != null) {
      pass.unjudged.leave(parent, frame);
    }
    return pass.guard(path, () -> frame.evaluate(scope.result()));
  }

  /** Runs a step, and reports its start and end unless it only repeats what the journal says. */
  private Object run(Site site) {
    if (!strand.recalling
        && (site.earlierStatus == null || site.earlierStatus == RunStatus.SUSPENDED)) {
      site.announce();
    }
    if (strand.recalling && site.cutOff()) {
      throw Stop.parked(List.of());
    }
    if (pass.ledger.start().dryRun() && madeUp(site.node.op())) {
      strand.madeUp = true;
    }
    long after = strand.after;
    Spend spend = strand.spend;
    for (int losses = 1; ; losses++) {
      try {
        pass.unjudged.before(site);
        // The switch has a large stack frame, which every waiting agent would hold.
        Object value =
            site.node.op() instanceof Op.Agent agent
                ? new AgentRun(site, agent).run()
                : dispatch(site);
        finish(site, RunStatus.COMPLETED);
        return value;
      } catch (RuntimeException e) {
        if (!(e instanceof Site.Lost) || losses > RouteRotation.repeatsInARow(pass.limits)) {
          throw stopped(site, e, losses);
        }
        // After a lost call the step starts over on its records, just as it would after a crash.
        strand.after = after;
        strand.spend = spend;
      }
    }
  }

  /** Whether a dry run makes up the step's value, or the results that it is computed from. */
  private static boolean madeUp(Op op) {
    return switch (op) {
      case Op.Task task ->
          task.action() == null
              || !task.work().repeatable()
              || task.work().check()
              || task.work().namesWrites();
      default ->
          op instanceof Op.Agent
              || op instanceof Op.Command
              || op instanceof Op.Ask
              || op instanceof Op.Sleep
              || op instanceof Op.Receive
              || op instanceof Op.Run
              || op instanceof Op.Isolate;
    };
  }

  private Stop stopped(Site site, RuntimeException cause, int losses) {
    Stop stop =
        switch (cause) {
          case Stop known -> known;
          case Site.Lost lost ->
              site.stop(
                  Failure.Kind.FATAL,
                  "its call was lost "
                      + losses
                      + " times with the process that made it. Find out why that process dies, and resume.");
          default ->
              pass.stop(Texts.failure(site.path, Failure.Kind.FATAL, "the engine failed: ", cause));
        };
    boolean ownEnd = stop.kind == Stop.Kind.FAILED || stop.kind == Stop.Kind.BLOCKED;
    if (ownEnd
        || (!strand.recalling && pass.ledger.steps().status(site.path) == RunStatus.RUNNING)) {
      finish(site, stop.status());
    }
    return stop;
  }

  private void finish(Site site, RunStatus status) {
    if (!strand.lost && pass.ledger.steps().status(site.path) != status) {
      site.announce();
      pass.effects.record(new Event.StepFinished(site.path, status));
    }
  }

  private static Object dispatch(Site site) {

    return switch (site.node.op()) {
      case Op.Agent agent -> new AgentRun(site, agent).run();
      case Op.Command command -> WorkSteps.command(site, command);
      case Op.Task task -> WorkSteps.task(site, task);
      case Op.Fan fan -> FanSteps.parallel(site, fan);
      case Op.Pipeline pipeline -> FanSteps.pipeline(site, pipeline);
      case Op.When when ->
          site.<Boolean>value(when.condition())
              ? Optional.of(site.run(when.body(), "", NOTHING))
              : Optional.empty();
      case Op.Branch branch -> ControlSteps.branch(site, branch);
      case Op.Loop loop -> ControlSteps.loop(site, loop);
      case Op.Group group -> site.run(group.body(), "", NOTHING);
      case Op.Attempt attempt -> ControlSteps.attempt(site, attempt);
      case Op.Call call -> ControlSteps.call(site, call);
      case Op.Blocked blocked ->
          throw site.stop(Failure.Kind.BLOCKED, site.value(blocked.reason()));
      case Op.BlockIf block -> ControlSteps.blockIf(site, block);
      case Op.Tolerate tolerate -> ControlSteps.tolerate(site, tolerate);
      case Op.Gate gate -> ControlSteps.gate(site, gate);
      case Op.Ask ask -> QuestionSteps.ask(site, ask);
      case Op.Sleep sleep -> WaitSteps.sleep(site, sleep);
      case Op.Receive receive -> WaitSteps.signal(site, receive);
      case Op.Race race -> RaceSteps.race(site, race);
      case Op.Save save -> OutputSteps.artifact(site, save);
      case Op.Report report -> OutputSteps.report(site, report);
      case Op.Notify notify -> OutputSteps.message(site, notify);
      case Op.Isolate isolate -> WorkSteps.worktree(site, isolate);
      case Op.Integrate integrate -> WorkSteps.integrate(site, integrate);
      case Op.Deliver deliver -> DeliverySteps.deliver(site, deliver);
      case Op.Run script -> ScriptSteps.run(site, script);
    };
  }
}
