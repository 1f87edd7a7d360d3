package io.agentworkbench.templates.report.internal;

import static io.agentworkbench.templates.report.internal.Html.tag;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.GateResult;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.Spend;
import io.agentworkbench.run.Wait;
import io.agentworkbench.workspace.Worktree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The top of the page: where the run stands, and what is needed next. */
record StatusSection(
    PageData subject, History history, Values values, Questions questions, Gates gates) {
  private static final int MOST_LINES_UNFOLDED = 20;
  private static final int FIRST = 5;
  private static final int LATEST = 3;

  static Tone tone(RunResult<?> run) {
    if (run.status() == RunStatus.COMPLETED && !run.succeeded()) {
      return run.failures().isEmpty() ? Tone.IDLE : Tone.WARN;
    }
    return Tone.of(run.status());
  }

  static String headline(RunResult<?> run) {
    String status = PlainText.words(run.status());
    if (run.status() == RunStatus.COMPLETED && !run.failures().isEmpty()) {
      status += ", with failures";
    }
    return run.dryRun() ? "Dry run " + status : Formats.capital(status);
  }

  static Tone tone(Failure failure) {
    return switch (failure.kind()) {
      case GATE, OUT_OF_ROUNDS, BLOCKED, NOT_APPROVED, FAMILY, BREACH -> Tone.WARN;
      default -> Tone.BAD;
    };
  }

  static String cause(Failure failure) {
    String cause =
        switch (failure.kind()) {
          case AGENT -> "The agent failed";
          case TRANSIENT, OUTAGE -> "The agent's service was unavailable";
          case REJECTED -> "Rejected by a critic";
          case COMMAND, TASK -> "The " + PlainText.words(failure.kind()) + " failed";
          case ARTIFACT -> "A file was not delivered";
          case DEFINITION -> "A fault in the workflow";
          case ITEMS -> "Items failed";
          case GATE -> "The gate is closed";
          case FAMILY -> "No other model family";
          case BREACH -> "A write outside the grant";
          case FATAL -> "A fatal error";
          case LIMIT -> "A limit is spent";
          default -> Formats.capital(PlainText.words(failure.kind()));
        };
    return cause + (failure.tolerated() ? " (tolerated)" : "");
  }

  Html section(Optional<Diff> diff) {
    RunResult<?> run = subject.run();
    Html card =
        tag(
                "section.card.status." + tone(run).css(),
                tag("h1", headline(run)),
                goal(run.input()).map(goal -> tag("p.goal", Formats.gist(goal, 300))))
            .with("id", "status");
    if (run.dryRun()) {
      card.add(tag("p", "Its answers are placeholders, so it verifies nothing."));
    }
    card.add(run.evidence().map(line -> tag("p.prose", tag("b", "Evidence: "), line)));
    card.add(branches(run));
    if (!subject.summary().isBlank()) {
      List<String> lines = subject.summary().strip().lines().toList();
      // What is needed next must stay in sight. After a success, that is where the work went.
      card.add(
          lines.size() <= 3
              ? tag("p.prose", String.join("\n", lines))
              : Html.fold(
                      lines.getFirst(),
                      tag("p.prose", String.join("\n", lines.subList(1, lines.size()))))
                  .flag("open", run.succeeded() && lines.size() <= MOST_LINES_UNFOLDED));
    }
    if (run.status() == RunStatus.RUNNING && subject.live().isEmpty()) {
      card.add(tag("p.quiet", "As of ", Html.time(subject.now())));
    }
    if (history.sessions.getLast().event() instanceof Event.RunStopped stop) {
      card.add(stop.output().filter(output -> !output.isNull()).map(this::output));
    }
    if (!run.succeeded() || !run.worktrees().isEmpty() || !subject.commands().isEmpty()) {
      card.add(next());
    }
    // What is at work changes all the time, and must not move the buttons under the pointer.
    Html atWork = tag("div.at-work", Lists.paged(atWork(), FIRST)).with("id", "at-work");
    return card.add(subject.live().map(Live::controls), atWork, figures(diff));
  }

  static List<Html> branches(RunResult<?> run) {
    return run.branches().stream()
        .map(
            branch ->
                tag("p.prose", tag("b", "Branch: "), branch.name())
                    .add(branch.pullRequest().map(address -> List.of(", ", outward(address)))))
        .toList();
  }

  private static Html outward(String address) {
    return address.matches("(?i)https?://\\S+")
        ? tag("a", address).with("href", address).with("rel", "noreferrer")
        : tag("span", address);
  }

  private Html output(JsonNode output) {
    return Html.fold("Output", values.json(output))
        .flag("open", subject.summary().isBlank() && subject.run().succeeded());
  }

  static Optional<String> goal(JsonNode input) {
    return Optional.of(Formats.goal(input)).filter(goal -> !goal.isEmpty());
  }

  private Html next() {
    RunResult<?> run = subject.run();
    Html next = tag("div.next").with("id", "next");
    if (subject.live().isEmpty()
        || (run.status() != RunStatus.RUNNING && run.status() != RunStatus.WAITING)) {
      next.add(tag("h2", "What is needed next"), tag("p", advice()));
    }
    next.add(Lists.paged(run.questions().stream().map(questions::waiting).toList(), FIRST));
    next.add(
        Lists.paged(
            run.waits().stream()
                .map(
                    wait ->
                        tag(
                            "div.notice.wait",
                            tag("b", history.mention(wait.step())),
                            " ",
                            awaited(wait)))
                .toList(),
            FIRST));
    List<Html> failures =
        run.failures().stream()
            .sorted(
                Comparator.comparing(Failure::tolerated)
                    .thenComparing(failure -> failure.kind() == Failure.Kind.ITEMS))
            .map(this::failure)
            .toList();
    if (History.wentOn(run) && !failures.isEmpty()) {
      next.add(Html.fold("What had stopped it before", Lists.paged(failures, FIRST)));
    } else {
      next.add(Lists.paged(failures, FIRST));
    }

    for (Worktree worktree : run.worktrees()) {
      next.add(
          tag("p", PlainText.count(worktree.changed().size(), "changed file"))
              .add(", not integrated, in ", tag("code", worktree.folder())));
    }
    return next.add(
        Lists.paged(subject.commands().stream().map(StatusSection::command).toList(), 8));
  }

  static Html awaited(Wait wait) {
    return wait.signal()
        .map(name -> tag("span", "waits for the signal ", tag("code", name)))
        .orElseGet(() -> tag("span", "sleeps until ", Html.time(wait.until().orElseThrow())));
  }

  private String advice() {
    RunResult<?> run = subject.run();
    String reply = "Reply to " + PlainText.count(run.questions().size(), "question");
    boolean asks = !run.questions().isEmpty();
    return switch (run.status()) {
      case RUNNING ->
          asks ? reply + ". Other steps go on meanwhile." : "Nothing yet: it is at work.";
      case WAITING ->
          asks
              ? reply + ", then resume the run."
              : run.waits().isEmpty()
                  ? "No question is open any more. Resume the run."
                  : "It waits for a time or a signal. Unless a process has its workflow, resume it then.";
      case SUSPENDED -> "Its process ended before it did. Resume it: finished work is reused.";
      case CANCELLED -> "It was stopped on request. If you resume it, finished work is reused.";
      case BLOCKED -> "Mend what blocks it, then resume the run.";
      case FAILED -> "Mend the cause, then resume the run. Finished work is reused.";
      case COMPLETED ->
          run.failures().isEmpty()
              ? "It reached its end, and nothing failed."
              : "Look at what failed on the way. The workflow went on without that work.";
    };
  }

  private Html failure(Failure failure) {
    Html title = tag("b", cause(failure));
    if (!failure.step().isEmpty()) {
      title.add(" at ", history.mention(failure.step()));
    }
    Html notice = tag("div.notice." + tone(failure).css(), title);
    Optional<Html> unmet = gates.unmet(failure);
    if (unmet.isPresent()) {
      return notice.add(unmet);
    }
    return notice
        .add(values.text(failure.message()))
        .add(
            Optional.of(failure.detail())
                .filter(detail -> !detail.isBlank())
                .map(detail -> Html.fold("Detail", values.text(detail))));
  }

  private List<Html> atWork() {
    List<Html> running = new ArrayList<>();
    for (Step step : history.steps) {
      for (Attempt attempt : step.attempts) {
        if (attempt.span.open() && step.isLeaf()) {
          int said = attempt.activity.size();
          running.add(
              tag(
                  "div.notice.busy",
                  tag("b", step.link()),
                  " for " + Formats.time(attempt.span.length()),
                  attempt.activity.subList(Math.max(0, said - LATEST), said).stream()
                      .map(line -> tag("p.activity", Formats.gist(line, 160)))));
        }
      }
    }
    return running;
  }

  private static Html command(PageData.Command command) {
    return tag(
        "div.command",
        tag("span", command.purpose()),
        tag("code", command.line()),
        tag("button.scripted", "Copy")
            .with("data-copy", "")
            .with("aria-label", "Copy: " + command.purpose()));
  }

  private Html figures(Optional<Diff> diff) {
    Spend spend = Attempt.spend(history.attempts());
    List<GateResult> checked = subject.run().gates();
    Html figures =
        tag("dl.figures")
            .term("Working time", Formats.time(history.worked()))
            .term("Agent calls", Formats.number(spend.calls()))
            .term("Tokens", Formats.tokens(spend.tokens(), spend))
            .term("Cost", Formats.cost(spend));
    if (!checked.isEmpty()) {
      long open = checked.stream().filter(GateResult::open).count();
      figures.term("Gates open", Formats.number(open) + " of " + Formats.number(checked.size()));
    }
    diff.flatMap(Diff::size).ifPresent(size -> figures.term("Changed", size));
    return figures;
  }
}
