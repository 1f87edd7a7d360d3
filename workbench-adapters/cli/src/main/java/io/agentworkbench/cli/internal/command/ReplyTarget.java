package io.agentworkbench.cli.internal.command;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Reply;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.RelayOptions;
import io.agentworkbench.cli.internal.RunJson;
import io.agentworkbench.cli.internal.RunText;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.terminal.EventLines;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The question that a reply is for, and the recording of that reply. */
final class ReplyTarget {
  @Parameters(index = "0", paramLabel = "RUN", description = "The run's id.")
  String runId = "";

  @Option(
      names = "--question",
      paramLabel = "ID",
      description = "Which question, when several wait.")
  @Nullable String questionId;

  int record(Setup setup, boolean approval, Function<Question, Reply> reply) {

    try (WorkbenchClient store = setup.client()) {
      RunResult<?> run = store.result(runId);
      Question question = choose(run);
      if (question.approval() != approval) {
        throw new WorkbenchException(
            question.approval()
                ? "Question " + question.id() + " asks for an approval. Use approve or reject."
                : "Question " + question.id() + " asks for a value. Use answer.");
      }
      Reply given = reply.apply(question);
      if (given.approved()) {
        RelayOptions.requireTerminal(setup, run, "approve", runId, "--question", question.id());
      }
      // Not the status: a run that asks in another terminal is WAITING, and goes on all the same.
      boolean live = setup.cluster().isPresent() || store.isDriven(runId);
      store.answer(runId, question.id(), given);
      setup.print(
          RunJson.of(store.result(runId)).put("answered", question.id()),
          "Question %s: %s. %s"
              .formatted(
                  question.id(),
                  EventLines.verb(given),
                  live ? "The run goes on." : RunText.goOn(run, setup, "To go on")));
      return Exit.OK;
    }
  }

  private Question choose(RunResult<?> run) {
    List<Question> open =
        run.questions().stream()
            .filter(it -> questionId == null || it.id().equals(questionId))
            .toList();
    if (open.size() == 1) {
      return open.getFirst();
    }
    String waiting =
        run.questions().stream()
            .map(
                it ->
                    "\n  %s  %s: %s"
                        .formatted(it.id(), Text.step(it.step()), Text.line(it.text(), 80)))
            .collect(joining());
    if (open.size() > 1) {
      throw new WorkbenchException(
          "Several questions wait. Pick one with --question ID:" + waiting);
    }
    String earlier =
        run.replies().stream()
            .filter(it -> questionId == null || it.question().id().equals(questionId))
            .reduce((first, second) -> second)
            .map(
                it ->
                    " Question %s already has a reply from %s, and the first one counts."
                        .formatted(it.question().id(), it.reply().by()))
            .orElse("");
    throw new WorkbenchException(
        "Run %s is %s and has no open question%s.%s%s"
            .formatted(
                runId,
                run.status(),
                questionId == null ? "" : " '" + questionId + "'",
                earlier,
                waiting.isEmpty() ? "" : " These wait:" + waiting));
  }
}
