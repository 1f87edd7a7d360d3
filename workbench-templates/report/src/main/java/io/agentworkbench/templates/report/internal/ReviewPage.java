package io.agentworkbench.templates.report.internal;

import static io.agentworkbench.templates.report.internal.Html.tag;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Artifact;
import io.agentworkbench.run.Message;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.workspace.FileChange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One open question, with everything that a person needs to read before replying. */
public final class ReviewPage {
  private static final long ROOM_FOR_TEXT = 24_000_000;
  private static final int LONGEST_PROSE = 200_000;

  /** A line's own label, as in "Why:", or code between backticks. */
  private static final Pattern MARKED = Pattern.compile("^\\p{Lu}[\\p{L}-]{1,20}:(?= )|`[^`]+`");

  /** The documents that a reviewer reads first, by their names without the extension. */
  private static final Map<String, String> LEADING = new LinkedHashMap<>();

  static {
    LEADING.put("plan", "Plan");

    LEADING.put("decisions", "Decisions");
    LEADING.put("handoff", "Walkthrough");
    LEADING.put("walkthrough", "Walkthrough");
  }

  private final RunResult<?> run;
  private final Question question;
  private final Live live;
  private final Values values = new Values(ROOM_FOR_TEXT, false);
  private final Artifacts artifacts;
  private final Gates gates;
  private final Diff diff;

  private ReviewPage(PageData subject, Question question) {
    this.question = question;
    run = subject.run();
    live = subject.live().orElseThrow();
    artifacts = new Artifacts(subject, new History(subject), values);
    gates = new Gates(run, values);
    diff = new Diff(subject.changes().orElse(List::of), subject.live());
  }

  /**
   * The page, which ends with the controls of the subject's {@link Live}.
   *
   * @param runPage the address of the run's own page
   */
  public static String write(PageData subject, Question question, String runPage) {
    return new ReviewPage(subject, question).page(runPage);
  }

  private String page(String runPage) {
    Map<String, Optional<Html>> sections = new LinkedHashMap<>();
    sections.put("Summary", shown());
    sections.put("Notes", notes());
    if (question.approval()) {
      sections.put("Changes", changes());
      sections.put("Screenshots", screenshots());
      sections.put("Documents", documents());
      sections.put("Gates", gates.section());
    }
    Html nav = tag("nav").with("aria-label", "Sections");
    sections.forEach(
        (name, section) ->
            nav.add(section.map(any -> Html.link(name.toLowerCase(Locale.ROOT), name))));
    Html back =
        tag("a", tag("b", run.workflow()), " ", tag("span.quiet", run.runId()))
            .with("href", runPage);
    Html main =
        tag("main.review", top(runPage), sections.values(), live.controls())
            .with("data-stamp", live.stamp());
    return Frame.served(
        title() + " · " + run.workflow() + " · " + run.runId(),
        live.person(),
        List.of(back, nav.add(Html.link("reply", "Reply"))),
        main);
  }

  private String title() {
    String step = StepPaths.plain(question.step()).replaceFirst("(?s).*/", "").replace('-', ' ');
    return step.isBlank() || !question.approval()
        ? "Question"
        : Formats.capital(StepPaths.display(step));
  }

  private Html top(String runPage) {
    Html card =
        tag(
                "section.card.status.wait.asked",
                tag("h1", title()),
                StatusSection.goal(run.input()).map(goal -> tag("p.goal", Formats.gist(goal, 300))),
                tag("p.prose", question.text()),
                run.evidence().map(line -> tag("p.prose", tag("b", "Evidence: "), line)),
                question.deadline().map(time -> tag("p.quiet", "Open until ", Html.time(time))))
            .with("id", "status");
    card.add(delivery(), StatusSection.branches(run));
    if (run.dryRun()) {
      card.add(tag("p", "This is a dry run, whose answers are placeholders."));
    }
    if (diff.isCut()) {
      card.add(
          tag("p.notice.warn", "The diff is too large to be shown whole. It is marked where."));
    }
    return card.add(
        tag("p.notice.warn", "This question is no longer open. ")
            .add(tag("a", "See the run").with("href", runPage))
            .with("id", "closed")
            .with("role", "alert")
            .flag("hidden", true));
  }

  /** Whoever approves need not have started the run, and must know if it commits or pushes. */
  private Optional<Html> delivery() {
    if (!question.approval() || run.dryRun()) {
      return Optional.empty();
    }
    Optional<String> how =
        switch (run.destination()) {
          case TREE -> Optional.empty();
          case BRANCH -> Optional.of("committed on a local branch");
          case STACK -> Optional.of("committed on a stack of local branches");
          case PULL_REQUEST -> Optional.of("committed and pushed, for a pull request");
        };
    return how.map(
        it -> tag("p.prose", tag("b", "Delivery: "), "the accepted change is " + it + "."));
  }

  private Optional<Html> shown() {
    List<Html> entries = new ArrayList<>();
    List<Html> repeats = new ArrayList<>();
    question.shown().forEach((label, value) -> show(label, value, entries, repeats));
    entries.addAll(repeats);
    return entries.isEmpty()
        ? Optional.empty()
        : Optional.of(Html.section("summary", "Summary", tag("div.card.list", entries)));
  }

  private void show(String label, JsonNode value, List<Html> entries, List<Html> repeats) {
    if (value.isNull() || (value.isTextual() && value.textValue().isBlank())) {
      return;
    }
    List<FileChange> patch = Diff.parse(value.asText());
    if (!patch.isEmpty() && paths(patch).equals(paths(diff.changes()))) {
      repeats.add(Html.fold("The " + label + " as it was when you were asked", values.json(value)));
      return;
    }
    Object content =
        !patch.isEmpty()
            ? new Diff(() -> patch, Optional.of(live)).forReview()
            : value.isTextual() && value.textValue().length() <= LONGEST_PROSE
                ? prose(value.textValue()).with("data-place", label)
                : values.json(value);
    entries.add(tag("div.entry", tag("h3.label", label), content));
  }

  private static Set<String> paths(List<FileChange> changes) {
    return changes.stream().map(FileChange::path).collect(Collectors.toSet());
  }

  /** Not as Markdown, which would drop characters from what is being approved. */
  private static Html prose(String text) {
    Html prose = tag("div.text");
    for (String line : Splitter.onPattern("\r?\n").split(text.stripTrailing())) {
      boolean heading = line.matches("\\p{Lu}.{0,80}:");
      prose.add(tag(heading ? "p.title" : line.startsWith("- ") ? "p.item" : "p", marked(line)));
    }
    return prose;
  }

  private static List<Object> marked(String line) {
    List<Object> parts = new ArrayList<>();
    int done = 0;
    for (MatchResult found : MARKED.matcher(line).results().toList()) {
      parts.add(line.substring(done, found.start()));
      parts.add(tag(found.group().startsWith("`") ? "code" : "b", found.group()));
      done = found.end();
    }
    parts.add(line.substring(done));
    return parts;
  }

  /** Whoever approves the work must know how it was steered. */
  private Optional<Html> notes() {
    return Lists.section(
        "notes",
        "Steering notes",
        run.notes().stream()
            .map(
                note ->
                    tag("div.entry", tag("p.prose", note.text()), tag("small", "by " + note.by()))
                        .add(
                            " ",
                            note.seenBy().isEmpty()
                                ? Html.pill(Tone.WARN, "seen by no agent")
                                : ""))
            .toList());
  }

  private Optional<Html> changes() {
    Html section = Html.section("changes", "Changes");
    if (diff.changes().isEmpty()) {
      return diff.obstacle().map(why -> section.add(tag("p.notice.warn", why)));
    }
    String size =
        "%s, +%s −%s. "
            .formatted(
                PlainText.count(diff.changes().size(), "file"),
                Formats.number(diff.changes().stream().mapToLong(FileChange::additions).sum()),
                Formats.number(diff.changes().stream().mapToLong(FileChange::deletions).sum()));
    return Optional.of(
        section.add(
            tag("p.quiet", size, "Choose a line to comment on it."),
            tag("div.card.list.files", diff.forReview())));
  }

  private Optional<Html> screenshots() {
    List<Html> figures = new ArrayList<>();
    for (Artifact picture : run.artifacts().stream().filter(Artifacts::isPicture).toList()) {
      Html caption = tag("figcaption", Html.path(picture.path()), " ");
      figures.add(
          tag("figure", artifacts.content(picture, caption), caption)
              .with("id", artifacts.ids.getOrDefault(picture.path(), "")));
    }
    return figures.isEmpty()
        ? Optional.empty()
        : Optional.of(Html.section("screenshots", "Screenshots", tag("div.card.gallery", figures)));
  }

  private Optional<Html> documents() {
    List<String> order = List.copyOf(LEADING.keySet());
    List<Artifact> documents =
        run.artifacts().stream()
            .filter(artifact -> Artifacts.isMarkdown(artifact.path()))
            .sorted(Comparator.comparingInt(it -> -order.reversed().indexOf(name(it))))
            .toList();
    List<Html> folds = new ArrayList<>();
    // A small task has no document for its plan, and posts it as a message.
    if (documents.stream().noneMatch(document -> name(document).equals("plan"))) {
      run.messages().reversed().stream()
          .map(Message::text)
          .filter(text -> text.startsWith("Plan: ") && !question.shown().containsKey("plan"))
          .findFirst()
          .map(text -> Html.fold(tag("b", "Plan"), prose(text).with("data-place", "plan")))
          .ifPresent(fold -> folds.add(fold.flag("open", true)));
    }
    for (Artifact document : documents) {
      String role = LEADING.get(name(document));
      String file = document.path().replaceFirst("(?s).*/", "");
      Html summary =
          tag("summary", tag("b", role == null ? file : role), tag("small", document.path()));
      folds.add(
          tag("details.fold", summary)
              .add(artifacts.content(document, summary).with("data-place", document.path()))
              .with("id", artifacts.ids.getOrDefault(document.path(), ""))
              .flag("open", role != null || documents.size() == 1));
    }
    return Lists.section("documents", "Documents", folds);
  }

  private static String name(Artifact document) {
    return document.path().replaceAll("(?s).*/|\\.[^./]*$", "").toLowerCase(Locale.ROOT);
  }
}
