package io.agentworkbench.server.internal.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.UncheckedExecutionException;
import io.agentworkbench.Reply;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.server.Desk;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;

/** Does what a form asks for, once however often it is sent. */
final class Acts {
  private static final DateTimeFormatter ID_TIME =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

  /**
   * A form as it arrived.
   *
   * @param first when it was first sent, by the browser's clock
   * @param digest of all of it, with its sender and the random mark that a repeat keeps
   */
  private record Sent(
      String by, Instant first, String digest, Map<String, String> fields, JsonNode json) {
    String get(String field) {
      return fields.getOrDefault(field, "");
    }

    String text() {
      return get("text").strip();
    }
  }

  private final Desk desk;
  private final RunPages pages;
  private final Cache<String, String> done = CacheBuilder.newBuilder().maximumSize(10_000).build();

  Acts(Desk desk, RunPages pages) {
    this.desk = desk;
    this.pages = pages;
  }

  /** Returns the address to go to next, or nothing to stay. */
  String perform(String act, String person, byte[] body) {
    Sent sent = parse(act, person, new String(body, UTF_8));
    try {
      return done.get(sent.digest, () -> perform(act, sent));
    } catch (ExecutionException | UncheckedExecutionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      Throwables.throwIfUnchecked(cause);
      throw new IllegalStateException(cause);
    } finally {
      pages.forget(sent.get("run"));
    }
  }

  private String perform(String act, Sent sent) {
    String id = sent.get("run");
    switch (act) {
      case "do-start" -> {
        return Query.run(start(sent));
      }
      case "do-reply" -> {
        reply(sent);
        return Query.run(id);
      }
      case "do-steer" -> steer(sent);
      case "do-cancel" -> desk.cancel(id);
      case "do-resume" -> desk.resume(id, resumption(sent));
      case "do-amend" ->
          desk.resume(id, ResumeOptions.defaults().amending(desk.runs().result(id), sent.text()));
      default -> throw new WorkbenchException("There is no form '" + act + "'.");
    }
    return "";
  }

  private static Sent parse(String act, String person, String body) {
    JsonNode json;
    try {
      json = Json.read(body);
    } catch (JsonProcessingException e) {
      throw new WorkbenchException("The form is not JSON: " + e.getOriginalMessage(), e);
    }
    String once = json.path("once").asText();
    if (!once.matches("\\d{1,13}-\\d{1,40}")) {
      throw new WorkbenchException("The form lacks its mark 'once'. Reload the page.");
    }
    Map<String, String> fields = new HashMap<>();
    json.path("fields").properties().forEach(it -> fields.put(it.getKey(), it.getValue().asText()));
    String digest =
        Hashing.sha256().hashString(act + "\n" + person + "\n" + body, UTF_8).toString();
    Instant first = Instant.ofEpochMilli(Long.parseLong(once.substring(0, once.indexOf('-'))));
    return new Sent(person, first, digest, fields, json);
  }

  /** The id comes from the form, so that it starts one run even if the server restarts between. */
  private String start(Sent sent) {
    String id = ID_TIME.format(sent.first) + "-" + sent.digest.substring(0, 8);
    return desk.start(
        new StartPage(desk)
            .task(sent.get("workflow"), sent.fields)
            .with(RunOptions.defaults().withId(id).withLabel("started-by", sent.by)));
  }

  /** After a restart, only the run itself can tell that the note has already arrived. */
  private void steer(Sent sent) {
    boolean arrived =
        desk.runs().result(sent.get("run")).notes().stream()
            .anyMatch(
                note ->
                    note.by().equals(sent.by)
                        && note.text().equals(sent.text())
                        && !note.time().isBefore(sent.first));
    if (!arrived) {
      desk.steer(sent.get("run"), sent.by, sent.text());
    }
  }

  private ResumeOptions resumption(Sent sent) {
    ResumeOptions options = ResumeOptions.defaults();
    if (!sent.get("accept").isEmpty()) {
      if (!desk.runs().result(sent.get("run")).updated().toString().equals(sent.get("accept"))) {
        throw new ConflictException("The run has moved on since you saw it. Look at it again.");
      }
      options = options.acceptingChanges();
    }
    return sent.text().isEmpty() ? options : options.withNote(sent.by, sent.text());
  }

  private void reply(Sent sent) {
    String id = sent.get("run");
    RunResult<?> run = desk.runs().result(id);
    Question question =
        Stream.concat(
                run.questions().stream(), run.replies().stream().map(RunResult.Replied::question))
            .filter(it -> it.id().equals(sent.get("question")))
            .findFirst()
            .orElseThrow(
                () ->
                    new ConflictException(
                        "This question is no longer open, so your reply was not recorded."));
    Reply reply =
        question.approval()
            ? decision(sent)
            : Reply.value(sent.by, Forms.answerFields(question).value(sent.fields));
    if (reply.approved()
        && run.questions().contains(question)
        && !RunPages.seen(run, () -> desk.runs().changes(id)).equals(sent.get("seen"))) {
      throw new ConflictException(
          "The change, its documents or its notes are no longer as this page shows them, so nothing was approved. Reload the page and look again; your comments are kept.");
    }
    desk.reply(id, question.id(), sent.get("shown"), reply);
  }

  private static Reply decision(Sent sent) {
    Stream<String> comments = sent.json.path("comments").valueStream().map(Acts::comment);
    String text =
        Stream.concat(Stream.of(sent.text()), comments)
            .filter(part -> !part.isEmpty())
            .collect(joining("\n\n"));
    String choice = sent.json.path("choice").asText();
    if (choice.equals("approve")) {
      return new Reply(Reply.Kind.APPROVED, Json.tree(text), sent.by);
    }
    if (text.isEmpty()) {
      throw new WorkbenchException("Say what should change or is unclear, or comment on a line.");
    }
    return switch (choice) {
      case "changes" -> Reply.requestChanges(sent.by, text);
      case "clarify" -> Reply.requestClarification(sent.by, text);
      default -> throw new WorkbenchException("Approve, request changes or ask a question.");
    };
  }

  /** The line is quoted, since its number may have moved by the time that an agent reads this. */
  private static String comment(JsonNode comment) {
    String quote = comment.path("quote").asText().replaceAll("\\R", " ");
    return comment.path("where").asText().replaceAll("\\R", " ")
        + (quote.isBlank() ? "\n" : "\n> " + quote + "\n")
        + comment.path("text").asText().strip();
  }
}
