package io.agentworkbench.server.internal.pages;

import static io.agentworkbench.templates.report.internal.Html.tag;

import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Note;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.server.Desk;
import io.agentworkbench.templates.report.internal.Formats;
import io.agentworkbench.templates.report.internal.Html;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The forms with which a person acts on a run. {@link Acts} receives them. */
final class Forms {
  private Forms() {}

  /** What can be done with the run as it stands. */
  static Html controls(RunResult<?> run, Optional<String> obstacle, Optional<Instant> nextTry) {
    Html all = tag("div.acts").with("id", "acts");
    all.add(obstacle.map(why -> tag("p.notice.warn.prose", "It cannot go on by itself. " + why)));
    boolean stuck =
        obstacle.isPresent()
            || run.status() == RunStatus.SUSPENDED
            || run.failures().stream().anyMatch(failure -> failure.step().isEmpty())
            || (run.questions().isEmpty() && run.waits().isEmpty());
    Html cancel =
        on(run, "cancel")
            .with("data-confirm", "Stop this run and its agents? It can be resumed.")
            .add(button("button.danger", "Cancel run", ""), problem());
    Html goOn =
        on(run, "resume")
            .with("id", "go-on")
            .add(button("button.primary", "Resume", ""), problem());
    Html steer = saying(run, "steer", "Steer", "Tell the agents something");
    Optional<Html> latest = run.notes().reversed().stream().findFirst().map(Forms::receipt);
    return switch (run.status()) {
      case RUNNING -> all.add(steer, cancel, latest);
      // The same form for notes, so that a run which rests for a moment interrupts no typing.
      case WAITING, SUSPENDED -> all.add(steer, stuck ? goOn : List.of(), cancel, latest);
      case BLOCKED, FAILED, CANCELLED ->
          all.add(
              resume(run),
              nextTry.map(
                  time ->
                      List.of(
                          cancel,
                          tag("small", "It will be tried again at ", Html.time(time), "."))));
      case COMPLETED ->
          run.taskValues().stream().anyMatch(task -> task.action().equals(RunResult.AMENDMENT))
              ? all.add(saying(run, "amend", "Amend", "Ask for a further change"))
              : all;
    };
  }

  private static Html receipt(Note note) {
    String state = note.seenBy().isEmpty() ? " is recorded: " : " has been seen: ";
    return tag("small", "Note " + note.number() + state + Formats.gist(note.text(), 120))
        .with("role", "status");
  }

  private static Html saying(RunResult<?> run, String act, String label, String purpose) {
    return on(run, act)
        .add(text(purpose).flag("required", true), button("button", label, ""), problem());
  }

  private static Html resume(RunResult<?> run) {
    Html form =
        on(run, "resume")
            .add(text("A note for the agents (optional)"), button("button.primary", "Resume", ""));
    if (run.status() == RunStatus.BLOCKED
        && run.failures().stream().anyMatch(failure -> failure.kind() == Failure.Kind.BREACH)) {
      // The time ties the consent to the changes that the page lists.
      Html box =
          tag("input")
              .with("type", "checkbox")
              .with("name", "accept")
              .with("value", run.updated().toString());
      form.with("id", "resume/" + run.updated())
          .add(tag("label.choice", box, "Accept the changes to the workspace that blocked it"));
    }
    return form.add(problem());
  }

  /**
   * The end of a review.
   *
   * @param seen stands for what the page shows beside the question
   */
  static Html reply(Question question, String seen) {
    Map<String, String> bound =
        Map.of(
            "run", question.runId(),
            "question", question.id(),
            "shown", Desk.shown(question),
            "seen", seen);
    // By the step, so that a draft outlives a question that lapses and is asked anew.
    Html form =
        form("form.card.form", "reply", "reply " + question.runId() + " " + question.step(), bound);
    if (!question.approval()) {
      form.add(answerFields(question).html(), problem())
          .add(tag("p.buttons", button("button.primary", "Send", "value")));
      return Html.section("reply", "Reply", form);
    }
    form.add(
        tag("ul").with("id", "comments").with("aria-label", "Your comments on lines"),
        text("What should change, or what is unclear?").with("rows", "3"),
        problem(),
        tag(
            "p.buttons",
            button("button.primary", "Approve", "approve"),
            button("button", "Request changes", "changes"),
            button("button", "Ask a question", "clarify")));
    Html shortcut = tag("a.button.primary", "Reply").with("id", "to-reply").with("href", "#reply");
    return Html.section("reply", "Reply", shortcut, form);
  }

  static SchemaForm answerFields(Question question) {
    return new SchemaForm(question.schema().orElseGet(Json::object), "Your answer");
  }

  private static Html on(RunResult<?> run, String act) {
    return form("form", act, act + " " + run.runId(), Map.of("run", run.runId())).with("id", act);
  }

  /** A form whose typed text the browser keeps under the name {@code draft}. */
  static Html form(String selector, String act, String draft, Map<String, String> hidden) {
    Html form = tag(selector).with("action", "do-" + act).with("data-draft", draft);
    new TreeMap<>(hidden)
        .forEach(
            (name, value) ->
                form.add(
                    tag("input").with("type", "hidden").with("name", name).with("value", value)));
    return form;
  }

  private static Html text(String purpose) {
    return tag("textarea")
        .with("name", "text")
        .with("rows", "1")
        .with("placeholder", purpose)
        .with("aria-label", purpose);
  }

  static Html button(String selector, String label, String choice) {
    return tag(selector, label).with("type", "submit").with("value", choice);
  }

  static Html problem() {
    return tag("p.problem.notice.bad").with("role", "alert");
  }
}
