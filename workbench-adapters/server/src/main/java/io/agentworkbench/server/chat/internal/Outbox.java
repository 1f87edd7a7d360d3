package io.agentworkbench.server.chat.internal;

import io.agentworkbench.Shape;
import io.agentworkbench.internal.json.TypedValues;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.server.Desk;
import io.agentworkbench.server.chat.Channel;
import io.agentworkbench.server.chat.Channel.Button;
import java.io.IOException;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes to users, and remembers what each message is about. */
final class Outbox {
  private final Channel channel;
  private final Desk desk;
  private final Memory memory;

  Outbox(Channel channel, Desk desk, Memory memory) {
    this.channel = channel;
    this.desk = desk;
    this.memory = memory;
  }

  Letter letter() {
    return new Letter(channel.longestText());
  }

  void send(String user, Letter letter, Optional<String> runId)
      throws IOException, InterruptedException {
    for (String text : letter.messages("")) {
      String id = channel.send(user, text, List.of());
      if (runId.isPresent()) {
        memory.addSent(new Memory.Sent(user, id, runId.get(), "", "", List.of()));
        memory.save();
      }
    }
  }

  /** The buttons come last, so whoever has them has been sent everything. */
  void ask(String user, RunResult<?> run, Question question)
      throws IOException, InterruptedException {
    Card card = Card.of(run, question, channel.longestText());
    for (int i = 0; i < card.messages().size(); i++) {
      List<Button> buttons = i == card.messages().size() - 1 ? card.buttons() : List.of();
      String id = channel.send(user, card.messages().get(i), buttons);
      List<String> data = buttons.stream().map(Button::data).toList();
      memory.addSent(
          new Memory.Sent(user, id, run.runId(), question.id(), Desk.shown(question), data));
    }
    memory.save();
  }

  /** Where a run stands, and its open questions once more. */
  void report(String user, String runId) throws IOException, InterruptedException {
    RunResult<?> run = desk.runs().result(runId);
    state(user, run);
    for (Question question : run.questions()) {
      ask(user, run, question);
    }
  }

  void state(String user, RunResult<?> run) throws IOException, InterruptedException {
    Letter letter =
        letter().say("Run %s: %s. %s".formatted(run.runId(), News.ending(run), spent(run)));
    run.failures().stream()
        .limit(5)
        .forEach(failure -> letter.quote(PlainText.head(failure.toString(), 600, "…")));
    run.evidence().ifPresent(evidence -> letter.say("Evidence:").quote(evidence));
    Optional<Instant> nextTry = desk.nextTry(run);
    nextTry
        .map(time -> "It will be tried again at " + time + ", unless you reply /cancel.")
        .or(() -> run.resumeAt().map(time -> "Worth resuming at " + time + "."))
        .ifPresent(letter::say);
    if (!News.hasEnded(run.status())) {
      desk.obstacle(run.runId())
          .ifPresent(
              why -> letter.say("It cannot go on:").quote(why).say("Reply /resume or /cancel."));
      latestStep(run).ifPresent(step -> letter.say("Latest step:").quote(step));
      run.waits().stream()
          .limit(5)
          .forEach(
              wait ->
                  letter.say(
                      wait.until()
                          .map(time -> "It waits until " + time + ".")
                          .orElse("It waits for a signal.")));
    } else {
      if (run.status() != RunStatus.COMPLETED && nextTry.isEmpty()) {
        letter.say("To go on, reply /resume.");
      }
      run.branches()
          .forEach(
              branch ->
                  letter.say("Delivered to:").quote(branch.pullRequest().orElse(branch.name())));
      desk.summary(run).or(() -> output(run)).ifPresent(text -> letter.say("Result:").quote(text));
    }
    send(user, letter, Optional.of(run.runId()));
  }

  private static Optional<String> output(RunResult<?> run) {
    return run.status() == RunStatus.COMPLETED
        ? Optional.of(TypedValues.readable(Shape.toJson(run.output())))
        : Optional.empty();
  }

  private Optional<String> latestStep(RunResult<?> run) {
    return desk.runs().events(run.runId(), 0).reversed().stream()
        .map(RunEvent::event)
        .flatMap(
            event ->
                event instanceof Event.CallStarted call ? Stream.of(call.step()) : Stream.empty())
        .findFirst();
  }

  private static String spent(RunResult<?> run) {
    long unpriced = run.spend().callsWithoutCost();
    String calls = PlainText.count(run.spend().calls(), "agent call");
    return unpriced == run.spend().calls()
        ? calls + "."
        : "%s, %s$%s."
            .formatted(
                calls,
                unpriced > 0 ? "at least " : "",
                run.spend().costUsd().setScale(2, RoundingMode.HALF_UP));
  }
}
