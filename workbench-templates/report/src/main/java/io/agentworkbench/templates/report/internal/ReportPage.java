package io.agentworkbench.templates.report.internal;

import static io.agentworkbench.templates.report.internal.Html.tag;

import io.agentworkbench.Shape;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Note;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.workspace.FileChange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Puts the page together. It reads whole without its script, which only adds conveniences. */
public final class ReportPage {
  private static final long ROOM_FOR_TEXT = 24_000_000;

  private final PageData subject;
  private final RunResult<?> run;
  private final History history;
  private final Values values;

  private ReportPage(PageData subject) {
    this.subject = subject;
    run = subject.run();
    history = new History(subject);
    values = new Values(ROOM_FOR_TEXT, subject.live().isEmpty());
  }

  public static String write(PageData subject) {
    return new ReportPage(subject).page();
  }

  private String page() {
    Questions questions = new Questions(run, history, values, subject.live());
    Gates gates = new Gates(run, values);
    Artifacts artifacts = new Artifacts(subject, history, values);
    Optional<Supplier<List<FileChange>>> changes =
        subject.changes().filter(any -> run.workspace().isPresent() && !run.dryRun());
    // Git is not asked at every step of a run at work, unless the reader is looking.
    Optional<Live> later = subject.live().filter(any -> run.status() == RunStatus.RUNNING);
    Optional<Diff> diff =
        changes.filter(any -> later.isEmpty()).map(source -> new Diff(source, subject.live()));

    // The steps come last, as they are what gets cut short if the page runs out of room.
    Html status = new StatusSection(subject, history, values, questions, gates).section(diff);
    Map<String, Optional<Html>> sections = new LinkedHashMap<>();
    sections.put("Graph", new StepGraph(history).section());
    sections.put("Timeline", Optional.empty());
    sections.put("Gates", gates.section());
    sections.put("Approvals", questions.section());
    sections.put(
        "Notes", Lists.section("notes", "Notes", run.notes().stream().map(this::note).toList()));
    sections.put(
        "Changes",
        diff.map(it -> it.section(isolated()))
            .or(() -> later.flatMap(live -> changes.map(source -> Diff.soFar(source, live)))));
    sections.put("Artifacts", artifacts.section());
    sections.put("Cost", new Costs(history).section());
    sections.put("Details", Optional.of(details()));
    StepDetails steps = new StepDetails(values, gates, artifacts.ids);
    sections.put("Timeline", Optional.of(new Timeline(history, steps, subject.live()).section()));

    Html nav = tag("nav").with("aria-label", "Sections");
    sections.forEach(
        (name, section) ->
            nav.add(section.map(any -> Html.link(name.toLowerCase(Locale.ROOT), name))));
    String title = StatusSection.headline(run) + " · " + run.workflow() + " · " + run.runId();
    Html name = Html.link("status", tag("b", run.workflow()), " ", tag("span.quiet", run.runId()));
    Html main = tag("main", status, sections.values());
    if (subject.live().isPresent()) {
      Live live = subject.live().get();
      main.with("data-stamp", live.stamp()).flag("data-busy", run.status() == RunStatus.RUNNING);
      return Frame.served(title, live.person(), List.of(name, nav), main);
    }
    return Frame.SAVED.page(
        title,
        tag("header", name, nav, refresh()),
        main,
        tag("footer.quiet", "Workbench · the run as of ", Html.time(subject.now())));
  }

  private boolean isolated() {
    return history.sessions.getFirst().event() instanceof Event.RunStarted start
        && start.isolated();
  }

  private Optional<Html> refresh() {
    return subject
        .refresh()
        .filter(any -> History.wentOn(run) || run.status() == RunStatus.WAITING)
        .map(
            interval ->
                tag("button.scripted", "Follow")
                    .with("id", "follow")
                    .with("data-millis", String.valueOf(interval.toMillis()))
                    .with("aria-pressed", "true"));
  }

  private Html note(Note note) {
    return tag(
        "div.entry",
        tag(
            "h3",
            "Note " + note.number(),
            tag("small", "by " + note.by() + ", ", Html.time(note.time()))),
        tag("p.prose", note.text()),
        note.seenBy().isEmpty()
            ? Html.pill(Tone.WARN, "seen by no agent")
            : tag(
                "p.quiet",
                "Seen by",
                note.seenBy().stream().map(step -> List.of(" ", history.mention(step)))));
  }

  private Html details() {
    Html facts =
        tag("dl.facts")
            .term("Run", tag("code", run.runId()))
            .term("Workflow", run.workflow() + ", version " + run.version());
    run.workspace().ifPresent(folder -> facts.term("Workspace", tag("code", folder.toString())));
    if (!run.confinement().isEmpty()) {
      facts.term(
          "Confinement",
          run.confinement().stream()
              .sorted()
              .map(PlainText::words)
              .collect(Collectors.joining(", ")));
    }
    facts.term("Sessions", Lists.paged(history.sessions.stream().map(this::session).toList(), 12));
    List<Html> entries = new ArrayList<>(List.of(tag("div.entry", facts)));
    entries.add(Html.fold(tag("b", "Input"), values.json(run.input())));
    if (!run.signals().isEmpty()) {
      List<Html> signals =
          run.signals().stream()
              .map(
                  signal ->
                      tag(
                          "div",
                          tag(
                              "p.quiet",
                              Html.time(signal.time()),
                              " · ",
                              tag("code", signal.name())),
                          values.json(signal.value())))
              .toList();
      entries.add(Html.fold(tag("b", "Signals"), Lists.paged(signals, 50)));
    }
    if (!run.messages().isEmpty()) {
      List<Html> messages =
          run.messages().stream()
              .map(
                  message ->
                      tag("div", tag("p.quiet", Html.time(message.time()), " · "))
                          .add(history.mention(message.step()), values.text(message.text())))
              .toList();
      entries.add(Html.fold(tag("b", "Messages"), Lists.paged(messages, 50)));
    }
    entries.add(Html.fold(tag("b", "Limits"), values.json(Shape.toJson(run.limits()))));
    return Html.section("details", "Details", Lists.card(entries));
  }

  private Html session(RunEvent entry) {
    String what =
        switch (entry.event()) {
          case Event.RunStopped stop -> PlainText.words(stop.status());
          case Event.RunResumed resume ->
              "resumed" + (resume.changesAccepted() ? ", accepting the workspace's changes" : "");
          default -> "started";
        };
    return tag("div", Html.time(entry.time()), " " + what);
  }
}
