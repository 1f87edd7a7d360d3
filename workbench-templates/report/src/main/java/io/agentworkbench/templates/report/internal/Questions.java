package io.agentworkbench.templates.report.internal;

import static io.agentworkbench.templates.report.internal.Html.tag;

import io.agentworkbench.Reply;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What people were asked, what they were shown, and what they said. */
record Questions(RunResult<?> run, History history, Values values, Optional<Live> live) {
  static String id(Question question) {
    return "question-" + question.id();
  }

  Optional<Html> section() {
    Map<String, RunResult.Replied> replies = new HashMap<>();
    run.replies().forEach(replied -> replies.put(replied.question().id(), replied));
    Set<String> open = run.questions().stream().map(Question::id).collect(Collectors.toSet());
    List<Html> entries = new ArrayList<>();
    for (Event.QuestionAsked asked : history.questions) {
      Question question = asked.question();
      RunResult.Replied replied = replies.get(question.id());
      Html entry = tag("div.entry").with("id", id(question));
      Html head = tag("h3", history.mention(question.step()));
      entry.add(head, tag("p.prose", question.text()));
      if (replied == null) {
        head.add(open.contains(question.id()) ? Html.pill(Tone.WAIT, "waiting") : closed(question));
      } else {
        head.add(verdict(replied), tag("small", "by " + replied.reply().by() + ", "))
            .add(tag("small", Html.time(replied.time())));
        if (!replied.reply().text().isEmpty()) {
          entry.add(values.json(replied.reply().value()));
        }
        if (replied.lapsed()) {
          entry.add(
              tag(
                  "p",
                  "This reply no longer counts: what it was about has changed, or its step ran again."));
        }
      }
      Html fold = Html.fold("What was shown");
      Supplier<?> content = () -> List.of(shown(question), digests(question));
      entries.add(
          entry.add(
              live.map(it -> it.lazy(fold, "shown-" + question.id(), content))
                  .orElseGet(() -> fold.add(content.get()))));
    }
    return Lists.section("approvals", "Approvals and questions", entries);
  }

  /** A question that waits, with all that is needed to reply. */
  Html waiting(Question question) {
    if (live.isPresent()) {
      return tag(
              "div.notice.wait.asking",
              tag("p.prose", Formats.gist(question.text(), 400)),
              tag("a.button.primary", question.approval() ? "Review" : "Answer")
                  .with("href", live.get().review().apply(question)))
          .with("id", "asking-" + question.id());
    }
    boolean brief = question.shown().toString().length() < 400;
    return tag(
        "div.notice.wait",
        tag("b", question.approval() ? "Approval " : "Question ", question.id(), " from ")
            .add(history.mention(question.step())),
        tag("p.prose", question.text()),
        question.deadline().map(deadline -> tag("p", "Open until ", Html.time(deadline), ".")),
        question.shown().entrySet().stream()
            .map(
                data -> Html.fold(data.getKey(), values.json(data.getValue())).flag("open", brief)),
        question
            .schema()
            .filter(schema -> !schema.path("type").asText().equals("string") || schema.has("enum"))
            .map(schema -> Html.fold("The reply's schema", values.text(schema.toPrettyString()))));
  }

  private Html closed(Question question) {
    Event.QuestionClosed.Cause cause =
        history.closed.getOrDefault(question.id(), Event.QuestionClosed.Cause.WITHDRAWN);
    return Html.pill(Tone.IDLE, PlainText.words(cause) + " without a reply");
  }

  private static Html verdict(RunResult.Replied replied) {
    Reply reply = replied.reply();
    boolean value = reply.kind() == Reply.Kind.VALUE;
    String words = value ? "answered" : PlainText.words(reply.kind());
    if (replied.lapsed()) {
      return Html.pill(Tone.IDLE, "lapsed: was " + words);
    }
    return Html.pill(value || reply.approved() ? Tone.GOOD : Tone.WARN, words);
  }

  private Stream<List<Html>> shown(Question question) {
    return question.shown().entrySet().stream()
        .map(data -> List.of(tag("h4", data.getKey()), values.json(data.getValue())));
  }

  private static Html digests(Question question) {
    Html facts = tag("dl.facts").term("Digest", tag("code", question.digest()));
    question.tree().ifPresent(tree -> facts.term("Bound to the tree", tag("code", tree)));
    return facts;
  }
}
