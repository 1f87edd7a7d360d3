package io.agentworkbench.temporal.internal;

import io.agentworkbench.Action;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Isolated;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import java.util.List;
import java.util.function.Consumer;

/**
 * The workflows of the histories in {@code open/}. A worker of 0.1.0 took each as far as its last
 * approval, by a way that today's rules would not take.
 */
final class OpenRuns {
  record Count(int items) {}

  static final List<Workflow<String, String>> ALL =
      List.of(
          open(
              "workspace",
              flow -> {
                Ref<String> note = flow.agent("write").prompt("Write.").mayWrite("notes.txt");
                flow.task(
                    "shout",
                    Action.of("shout", String.class, String.class, (text, context) -> text + "!"),
                    note);
                flow.check("check", "true");
                flow.artifact("note.txt", note);
                flow.integrate(
                    "merge",
                    flow.worktree("apart", apart -> apart.command("touch", "touch", "apart.txt"))
                        .map(Isolated::worktree));
              }),
          open(
              "refusal",
              flow -> {
                Ref<Reply> reply = flow.approval("refused");
                flow.agent("revise").prompt("Revise.").with("reply", reply);
              }),
          open(
              "command",
              flow -> {
                Ref<CommandResult> failed = flow.command("fails", "false");
                flow.agent("explain").prompt("Explain.").with("result", failed);
              }),
          open(
              "conflict",
              flow -> {
                var apart =
                    flow.worktree(
                        "apart", inside -> inside.command("one", "sh", "-c", "echo one >both.txt"));
                flow.command("two", "sh", "-c", "echo two >both.txt");
                var merged = flow.integrate("merge", apart.map(Isolated::worktree));
                flow.agent("explain").prompt("Explain.").with("result", merged);
              }),
          open(
              "critic",
              flow -> flow.agent("draft").prompt("Draft.").critic(Critic.agent("It is good."))),
          open(
              "prose",
              flow -> {
                flow.agent("count", Count.class).prompt("Count.");
                flow.agent("after").prompt("Go on.");
              }),
          open(
              "repeat",
              flow -> {
                flow.attempt("extra", f -> f.agent("flaky").prompt("Try."));
                flow.command("publish", "true");
                flow.agent("fails-once").prompt("Try.");
              }));

  private OpenRuns() {}

  private static Workflow<String, String> open(String name, Consumer<Flow> past) {
    return Workflow.define(
        name,
        String.class,
        String.class,
        (flow, in) -> {
          past.accept(flow);
          flow.approval("last");
          return flow.agent("end").prompt("End.");
        });
  }
}
