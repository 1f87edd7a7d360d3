package io.agentworkbench.server.internal.pages;

import static io.agentworkbench.templates.report.internal.Html.tag;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.text.Labels;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.Page;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.server.Desk;
import io.agentworkbench.templates.report.internal.Formats;
import io.agentworkbench.templates.report.internal.Frame;
import io.agentworkbench.templates.report.internal.Html;
import io.agentworkbench.templates.report.internal.Tone;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The first page: what waits for the person, what is under way, and what has ended. */
final class Home {
  private static final int PAGE = 20;

  /** A search reads the journal of each run that it has not met, so it does so many at a time. */
  private static final int MOST_SEARCHED = 1_000;

  private static final EnumSet<RunStatus> UNDER_WAY =
      EnumSet.of(RunStatus.RUNNING, RunStatus.WAITING, RunStatus.SUSPENDED);

  /** What a list says of a run beyond its summary. */
  private record Facts(String goal, boolean failures) {
    String title(String runId) {
      return goal.isEmpty() ? runId : Formats.gist(goal, 140);
    }
  }

  private final Desk desk;
  private final Cache<String, Facts> facts = CacheBuilder.newBuilder().maximumSize(20_000).build();

  Home(Desk desk) {
    this.desk = desk;
  }

  String page(Query query, String person) {
    String words = query.get("find").strip();
    Html search =
        tag("input")
            .with("type", "search")
            .with("id", "find")
            .with("value", query.get("find"))
            .with("placeholder", "Search runs")
            .with("aria-label", "Search runs by goal, workflow, id or label");
    Html start = tag("a.button.primary", "Start a run").with("href", "start");
    Html main =
        tag("main.runs", tag("h1.unseen", "Runs"), tag("div.top", search, start).with("id", "top"))
            .with("data-stamp", "")
            .with("data-millis", "2000");
    if (!words.isEmpty()) {
      return Frame.served("Search · Workbench", person, List.of(), main.add(found(words, query)));
    }
    Page<Question> waiting = desk.runs().findQuestions(page(RunQuery.all(), query, "waiting"));
    Page<RunSummary> open =
        desk.runs().findRuns(page(RunQuery.all().withStatus(UNDER_WAY), query, "running"));
    RunQuery over = RunQuery.all().withStatus(EnumSet.complementOf(UNDER_WAY));
    Page<RunSummary> ended = desk.runs().findRuns(page(over, query, "finished"));
    Set<String> asking = Set.copyOf(waiting.items().stream().map(Question::runId).toList());
    List<Html> running =
        open.items().stream()
            .filter(run -> run.status() != RunStatus.WAITING || !asking.contains(run.runId()))
            .map(this::row)
            .toList();
    List<Html> questions = waiting.items().stream().map(this::row).toList();
    List<Html> finished = ended.items().stream().map(this::row).toList();
    main.add(
        section("waiting", "Waiting for you", questions, "Nothing waits for you.")
            .add(pages("waiting", waiting.next(), query)),
        section("running", "Running", running, "Nothing is at work.")
            .add(pages("running", open.next(), query)),
        section("finished", "Finished", finished, "No run has ended yet.")
            .add(pages("finished", ended.next(), query)));
    // No list has these, and one of them may have been waiting.
    List<Html> damaged =
        desk.runs().unreadableRuns().stream().limit(PAGE).map(Home::damaged).toList();
    if (!damaged.isEmpty()) {
      main.add(section("damaged", "Damaged", damaged, ""));
    }
    String count = questions.size() + (waiting.next().isPresent() ? "+" : "");
    String title = (questions.isEmpty() ? "" : "(" + count + ") ") + "Workbench";
    return Frame.served(title, person, List.of(), main);
  }

  private static RunQuery page(RunQuery runs, Query query, String list) {
    RunQuery first = runs.withLimit(PAGE);
    return query.get(list).isEmpty() ? first : first.after(query.get(list));
  }

  private Html found(String words, Query query) {
    List<String> wanted = List.of(words.toLowerCase(Locale.ROOT).split("\\s+"));
    Page<RunSummary> runs =
        desk.runs().findRuns(page(RunQuery.all(), query, "found").withLimit(MOST_SEARCHED));
    List<Html> rows = new ArrayList<>();
    Optional<String> next = runs.next();
    String last = "";
    for (RunSummary run : runs.items()) {
      if (wanted.stream().allMatch(searchable(run)::contains)) {
        if (rows.size() == PAGE) {
          next = Optional.of(last);
          break;
        }
        rows.add(row(run));
        last = run.position();
      }
    }
    String none = next.isEmpty() ? "No run matches." : "None of these 1,000 runs matches.";
    return section("found", "Found", rows, none).add(pages("found", next, query));
  }

  private String searchable(RunSummary run) {
    return String.join(
            "\n",
            facts(run).goal(),
            run.runId(),
            run.workflow(),
            run.status().name(),
            project(run).orElse(""),
            Labels.given(run.labels()).toString())
        .toLowerCase(Locale.ROOT);
  }

  private static Optional<String> project(RunSummary run) {
    return run.workspace().map(folder -> folder.replaceFirst("(?s).*/", ""));
  }

  private static Html section(String id, String title, List<Html> rows, String none) {
    return Html.section(
        id, title, tag("div.card.list", rows.isEmpty() ? tag("p.empty", none) : rows));
  }

  private static Optional<Html> pages(String list, Optional<String> next, Query query) {
    if (next.isEmpty() && query.get(list).isEmpty()) {
      return Optional.empty();
    }
    String words = query.get("find");
    Html links = tag("p.buttons.pages");
    if (!query.get(list).isEmpty()) {
      links.add(tag("a.button", "Newest").with("href", Query.address("./", "find", words)));
    }
    return Optional.of(
        links.add(
            next.map(cursor -> Query.address("./", "find", words, list, cursor) + "#" + list)
                .map(address -> tag("a.button", "Older").with("href", address))));
  }

  private static Html damaged(String id) {
    return tag(
            "a.item",
            tag("b", id),
            tag("small", "Its page says how to mend it."),
            Html.pill(Tone.WARN, "unreadable"))
        .with("id", "damaged/" + id)
        .with("href", Query.run(id));
  }

  private Html row(Question question) {
    String id = question.runId();
    return tag(
            "a.item.wait",
            tag("b", facts(id, id + " " + Desk.shown(question)).title(id)),
            tag("span.quiet", Formats.gist(question.text(), 200)),
            tag("span.button", question.approval() ? "Review" : "Answer"))
        .with("id", "question/" + id + "/" + question.id())
        .with("href", Query.review(question));
  }

  private Html row(RunSummary run) {
    Facts known = facts(run);
    boolean flawed = run.status() == RunStatus.COMPLETED && known.failures();
    String status = flawed ? "with failures" : PlainText.words(run.status());
    Tone tone = flawed ? Tone.WARN : run.dryRun() ? Tone.IDLE : Tone.of(run.status());
    return tag(
            "a.item",
            tag("b", known.title(run.runId())),
            tag(
                "small",
                run.workflow() + " · ",
                project(run).map(name -> name + " · "),
                Html.time(run.started()),
                run.spend().costUsd().signum() == 0 ? "" : " · " + Formats.cost(run.spend())),
            Html.pill(tone, (run.dryRun() ? "dry run, " : "") + status))
        .with("id", "run/" + run.runId())
        .with("href", Query.run(run.runId()));
  }

  private Facts facts(RunSummary run) {
    long ending = run.status() == RunStatus.COMPLETED ? run.sequence() : 0;
    return facts(run.runId(), run.position() + " " + ending);
  }

  private Facts facts(String runId, String key) {
    Facts known = facts.getIfPresent(key);
    if (known != null) {
      return known;
    }
    try {
      RunResult<?> run = desk.runs().result(runId);
      known = new Facts(Formats.gist(Formats.goal(run.input()), 1_000), !run.failures().isEmpty());
      facts.put(key, known);
      return known;
    } catch (WorkbenchException deletedOrDamaged) {
      // Its own page says what is wrong.
      return new Facts("", true);
    }
  }
}
