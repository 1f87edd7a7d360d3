package io.agentworkbench.cli.internal.command;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.service.AutoService;
import io.agentworkbench.Judgement;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.RunText;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.terminal.EventLines;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.Labels;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.GateResult;
import io.agentworkbench.run.Message;
import io.agentworkbench.run.Note;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.Spend;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Everything about one run but its events. */
@AutoService(Subcommand.class)
@Command(name = "show", description = "Show a run, with its cost by step and role.")
public final class ShowCommand implements Subcommand.ReadOnly {
  @Parameters(paramLabel = "RUN", description = "The run's id.")
  String runId = "";

  @Override
  public int run(Setup setup) {
    RunResult<?> run;
    try (WorkbenchClient store = setup.client()) {
      run = store.result(runId);
    }
    Map<String, Spend> byStep = spend(run, call -> StepPaths.display(StepPaths.plain(call.step())));
    Map<String, Spend> byRole = spend(run, call -> call.role().orElse("(none)"));
    Map<String, Spend> byModel = spend(run, call -> call.model().orElse("(not reported)"));

    RunSummary own = RunSummary.of(run, setup);
    ObjectNode json = own.json();
    json.set("input", run.input());
    json.set("costByStep", Shape.toJson(byStep));
    json.set("costByRole", Shape.toJson(byRole));
    json.set("costByModel", Shape.toJson(byModel));
    json.set("agentCalls", Shape.toJson(run.agentCalls()));
    json.set("toolCalls", Shape.toJson(run.toolCalls()));
    json.set("rejections", Shape.toJson(run.rejections()));
    json.set("replies", Shape.toJson(run.replies()));
    json.set("signals", Shape.toJson(run.signals()));
    json.set("limits", Shape.toJson(run.limits()));

    List<String> parts =
        List.of(
            facts(run),
            section(
                "Labels",
                List.copyOf(Labels.given(run.labels()).entrySet()),
                it -> Text.line(it.getKey() + "=" + it.getValue(), 300)),
            section("Input", Json.text(run.input())),
            costs("STEP", byStep),
            costs("ROLE", byRole),
            costs("MODEL", byModel),
            section("Gates", run.gates(), ShowCommand::gate),
            section(
                "Rejected attempts",
                run.rejections(),
                it -> Text.step(it.call()) + ": " + it.reason()),
            section("Notes", run.notes(), ShowCommand::note),
            section("Replies", run.replies(), ShowCommand::reply),
            section(
                "Signals",
                run.signals(),
                it -> "%s, %s: %s".formatted(it.name(), Text.time(it.time()), it.value())),
            section(
                "Artifacts",
                run.artifacts(),
                it -> Text.line(it.path(), 300) + " (" + PlainText.count(it.size(), "byte") + ")"),
            section("Messages", run.messages(), Message::text),
            section(
                "Output",
                setup.json() || json.path("output").isNull() ? "" : Json.text(json.path("output"))),
            RunText.branches(run).strip(),
            own.summary().orElse(""),
            RunText.full(run, own.next(), setup));
    setup.print(json, parts.stream().filter(part -> !part.isEmpty()).collect(joining("\n\n")));
    return Exit.OK;
  }

  private static Map<String, Spend> spend(RunResult<?> run, Function<AgentCall, String> key) {
    Map<String, Spend> sums = new LinkedHashMap<>();
    for (AgentCall call : run.agentCalls()) {
      sums.merge(key.apply(call), Spend.none().plus(call.usage()), Spend::plus);
    }
    return sums;
  }

  private static String facts(RunResult<?> run) {
    return Text.table(
        List.of(
            List.of("Run", run.runId()),
            List.of("Status", run.status().name()),
            List.of("Workflow", run.workflow()),
            List.of("Workspace", run.workspace().map(Path::toString).orElse("none")),
            List.of("Started", Text.time(run.started())),
            List.of("Updated", Text.time(run.updated()))));
  }

  private static String costs(String heading, Map<String, Spend> sums) {
    List<List<String>> rows = new ArrayList<>(List.of(List.of(heading, "CALLS", "TOKENS", "COST")));
    sums.forEach(
        (name, sum) ->
            rows.add(List.of(name, String.valueOf(sum.calls()), Text.tokens(sum), Text.cost(sum))));
    return sums.isEmpty() ? "" : Text.table(rows);
  }

  private static String gate(GateResult gate) {
    return Text.step(gate.step())
        + (gate.open() ? ": open" : ": closed")
        + gate.rules().stream().map(rule -> "\n" + Text.indent(rule(rule), 2)).collect(joining());
  }

  private static String rule(GateResult.Rule rule) {
    Judgement judgement = rule.judgement();
    String evidence =
        judgement.evidence().isBlank() ? "" : "\n" + Text.indent(judgement.evidence(), 2);
    return PlainText.words(judgement.status()) + ": " + rule.name() + evidence;
  }

  private static String note(Note note) {
    return "%d from %s, seen by %s:\n%s"
        .formatted(
            note.number(),
            Text.line(note.by(), 100),
            note.seenBy().isEmpty()
                ? "no agent"
                : note.seenBy().stream().map(Text::step).collect(joining(", ")),
            Text.indent(note.text(), 2));
  }

  private static String reply(RunResult.Replied replied) {
    Reply reply = replied.reply();
    return "%s: %s by %s%s%s"
        .formatted(
            Text.step(replied.question().step()),
            EventLines.verb(reply),
            reply.by(),
            replied.lapsed() ? " (lapsed)" : "",
            reply.text().isEmpty() ? "" : ": " + reply.text());
  }

  private static <T> String section(String title, List<T> items, Function<T, String> text) {
    return section(title, items.stream().map(text).collect(joining("\n")));
  }

  private static String section(String title, String text) {
    return text.isBlank() ? "" : title + "\n" + Text.indent(text, 2);
  }
}
