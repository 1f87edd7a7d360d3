package io.agentworkbench.testing.internal;

import io.agentworkbench.CommandResult;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.StepKind;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.schema.Answers;
import io.agentworkbench.engine.internal.schema.TurnRecord;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.GateResult;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.Spend;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Draws a run as a tree, in ASCII so that it survives any build log. */
public final class RunTree {
  private static final int FULL_LINES = 60;
  private static final int MOST_CHARACTERS = 40_000;
  private static final int KEPT_ITEMS = 2;
  private static final int REASON = 400;
  private static final Set<StepKind> TELLING =
      Set.of(
          StepKind.AGENT,
          StepKind.COMMAND,
          StepKind.TOOL,
          StepKind.GATE,
          StepKind.ASK,
          StepKind.APPROVAL,
          StepKind.SIGNAL);

  /** A step, or one item, fork, round or case of it. */
  private static final class Node {
    final String name;
    final List<Node> children = new ArrayList<>();
    final List<String> notes = new ArrayList<>();
    @Nullable StepKind kind;
    RunStatus status = RunStatus.COMPLETED;
    String label = "";
    boolean remarkable;

    Node(String name) {
      this.name = name;
    }

    boolean dull() {
      return !remarkable && status == RunStatus.COMPLETED && children.stream().allMatch(Node::dull);
    }

    /** Whether a large tree keeps it. */
    boolean telling() {
      return !dull()
          || (kind != null && TELLING.contains(kind))
          || children.stream().anyMatch(Node::telling);
    }
  }

  private final Map<String, Node> nodes = new HashMap<>(Map.of("", new Node("")));
  private final Map<String, Event.CallStarted> calls = new HashMap<>();
  private final List<String> lines = new ArrayList<>();

  private boolean pruned;

  private RunTree() {}

  public static String of(RunOutcome<?> played) {
    RunTree tree = new RunTree();
    played.events().forEach(entry -> tree.add(entry.event()));
    RunResult<?> result = played.result();
    result
        .questions()
        .forEach(question -> tree.remark(question.step(), "asks: " + question.text()));
    for (Failure failure : result.failures()) {
      if (failure.kind() != Failure.Kind.GATE && failure.kind() != Failure.Kind.ITEMS) {
        tree.remark(
            failure.step(),
            failure.kind() + (failure.tolerated() ? ", tolerated: " : ": ") + failure.message());
      }
    }
    played.takes().stream()
        .filter(take -> take.choice() > 0)
        .forEach(take -> tree.node(take.point().step()).remarkable = true);
    tree.draw(tree.node(""), "", false);
    if (tree.lines.size() > FULL_LINES) {
      tree.lines.clear();
      tree.draw(tree.node(""), "", true);
      if (tree.pruned) {
        tree.lines.add("Tasks, files and skipped steps are left out where nothing went wrong.");
      }
    }
    return heading(played) + "\n" + Texts.clip(String.join("\n", tree.lines), MOST_CHARACTERS);
  }

  private static String heading(RunOutcome<?> played) {
    Spend spend = played.result().spend();
    Duration elapsed = played.elapsed().truncatedTo(ChronoUnit.MILLIS);
    return Wording.line(played.result().workflow())
        + ": "
        + played.result().status()
        + (elapsed.isZero() ? "" : " after " + Texts.duration(elapsed))
        + ", "
        + Wording.count(spend.calls(), "agent call")
        + (spend.tokens() == 0 ? "" : ", " + Wording.count(spend.tokens(), "token"))
        + (spend.costUsd().signum() == 0 ? "" : ", $" + spend.costUsd().toPlainString());
  }

  private void add(Event event) {
    switch (event) {
      case Event.StepStarted step -> {
        node(step.step()).kind = step.kind();
        // A script's call is known by a digest, which tells a reader nothing.
        step.label()
            .map(Wording::line)
            .ifPresent(label -> node(step.step()).label = " (" + label + ")");
        node(step.step()).status = RunStatus.RUNNING;
      }
      case Event.StepFinished step -> node(step.step()).status = step.status();
      case Event.CallStarted call -> calls.put(call.call(), call);
      case Event.CallFinished call -> finished(call);
      case Event.ToolFinished(ToolCall call) ->
          note(
              call.step(),
              "called %s %s: %s %s"
                  .formatted(
                      call.tool(), Wording.value(call.input()), call.status(), call.result()));
      case Event.AttemptRejected rejected ->
          remark(
              rejected.step(),
              (rejected.byCritic() ? "rejected: " : "invalid: ") + rejected.reason());
      case Event.GateChecked checked -> {
        Node gate = node(checked.gate().step());
        gate.notes.clear();
        checked
            .gate()
            .rules()
            .forEach(rule -> gate.notes.add(Wording.line(describe(rule), REASON)));
      }
      case Event.ArtifactSaved saved -> {
        Node step = node(saved.artifact().step());
        String note = Wording.line("saved " + saved.artifact().path());
        step.notes.remove(note);
        step.notes.add(note);
      }
      case Event.MessagePosted message -> note(message.step(), "posted: " + message.text());
      default -> {}
    }
  }

  /** A rule's verdict, name and evidence. */
  public static String describe(GateResult.Rule rule) {
    String evidence = rule.judgement().evidence();
    return rule.judgement().status()
        + " "
        + rule.name()
        + (evidence.isBlank() || rule.judgement().passed() ? "" : ": " + evidence);
  }

  private void finished(Event.CallFinished call) {
    StepKind kind =
        Calls.confirms(call.call(), call.step()) || Calls.approves(call)
            ? StepKind.APPROVAL
            : Optional.ofNullable(calls.get(call.call()))
                .map(Event.CallStarted::kind)
                .orElse(node(call.step()).kind);
    String who = Calls.byCritic(call) ? "critic " : "";
    if (call.ending() == Event.Ending.INTERRUPTED) {
      remark(call.step(), who + "interrupted");
    } else if (call.failure().isPresent()) {
      // The run's own list has the failures that settled a step.
      if (call.failure().get().kind() == Failure.Kind.TRANSIENT
          && call.ending() == Event.Ending.FAULTED) {
        remark(call.step(), who + "fault: " + call.failure().get().message());
      }
    } else if (kind == StepKind.AGENT && TurnRecord.in(call.value()).isPresent()) {
      Optional.of(Answers.text(call.value()))
          .filter(text -> !text.isBlank())
          .ifPresent(text -> note(call.step(), who + "said " + text));
    } else if (kind == StepKind.AGENT) {
      note(
          call.step(),
          who
              + "answered "
              + Wording.value(
                  call.value().has("output")
                      ? call.value().get("output")
                      : Answers.text(call.value())));
    } else if (kind == StepKind.COMMAND) {
      CommandResult result = Shape.of(CommandResult.class).fromJson(call.value());
      note(
          call.step(),
          "%s`%s` exited with %d%s"
              .formatted(
                  who,
                  Wording.line(String.join(" ", result.arguments()), 60),
                  result.exitCode(),
                  result.output().isBlank() ? "" : ": " + result.output()));
    } else if (kind == StepKind.ASK || kind == StepKind.APPROVAL) {
      Reply reply = Shape.of(Reply.class).fromJson(call.value());
      note(
          call.step(),
          "%s replied %s %s".formatted(reply.by(), reply.kind(), Wording.value(reply.value())));
    } else if (kind == StepKind.RACE) {
      note(call.step(), "won by " + call.value().asText());
    } else if (kind == StepKind.SLEEP) {
      note(call.step(), "slept until " + call.value().asText());
    } else if (kind == StepKind.TASK || kind == StepKind.TOOL || kind == StepKind.SIGNAL) {
      note(call.step(), "gave " + Wording.value(call.value()));
    }
  }

  private void note(String step, String text) {
    node(step).notes.add(Wording.line(text));
  }

  private void remark(String step, String text) {
    node(step).notes.add(Wording.line(text, REASON));
    node(step).remarkable = true;
  }

  private Node node(String path) {
    Node node = nodes.get(path);
    if (node == null) {
      int start = path.lastIndexOf('/') + 1;
      int idEnd = start + StepPaths.plain(path.substring(start)).length();
      boolean step = idEnd == path.length();
      node = new Node(Wording.line(StepPaths.display(path.substring(step ? start : idEnd))));
      node(path.substring(0, step ? Math.max(start - 1, 0) : idEnd)).children.add(node);
      nodes.put(path, node);
    }
    return node;
  }

  private void draw(Node node, String indent, boolean brief) {
    List<Node> children = shown(node, brief);
    node.notes.forEach(note -> lines.add(indent + (children.isEmpty() ? "  " : "| ") + note));
    for (Node child : children) {
      Node end = child;
      StringBuilder name = new StringBuilder(child.name);
      while (brief && end.notes.isEmpty() && shown(end, true).size() == 1) {
        end = shown(end, true).getFirst();
        name.append(end.kind == null ? "" : "/").append(end.name);
      }
      boolean last = child.equals(children.getLast());
      lines.add(
          indent
              + (last ? "\\- " : "+- ")
              + name
              + end.label
              + state(
                  end.status == RunStatus.COMPLETED && child.status != RunStatus.COMPLETED
                      ? child
                      : end));
      draw(end, indent + (last ? "   " : "|  "), brief);
    }
  }

  private List<Node> shown(Node node, boolean brief) {
    List<Node> children = new ArrayList<>(node.children);
    if (node.kind == StepKind.PARALLEL
        || node.kind == StepKind.RACE
        || node.kind == StepKind.APPROVAL
        || node.kind == StepKind.PIPELINE) {
      // Their threads race to the journal, and a message should read the same every time.
      children.sort(
          Comparator.<Node>comparingInt(child -> child.name.length())
              .thenComparing(child -> child.name));
    }
    if (!brief) {
      return children;
    }
    pruned |= children.removeIf(child -> !child.telling());
    if (node.kind == StepKind.PIPELINE || node.kind == StepKind.SCRIPT) {
      List<Node> hidden = children.stream().filter(Node::dull).skip(KEPT_ITEMS).toList();
      if (children.removeAll(Set.copyOf(hidden))) {
        children.add(new Node("and " + hidden.size() + " more that completed"));
      }
    }
    return children;
  }

  private static String state(Node node) {
    if (node.status != RunStatus.COMPLETED) {
      return ": " + node.status;
    }
    return node.kind == StepKind.WHEN && node.children.isEmpty() ? ": skipped" : "";
  }
}
