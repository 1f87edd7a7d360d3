package io.agentworkbench.templates.playbooks.internal.spec;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.AgentStep;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.internal.StepSkills;
import io.agentworkbench.templates.playbooks.SpecResult;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import io.agentworkbench.templates.skills.ProjectRules;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The spec workflow. Agents only draft; the engine checks each draft and writes the file. */
public record Specifying(PlaybookSettings settings, boolean strict)
    implements Stage<String, SpecResult> {
  private static final int MOST_INTERVIEWS = 2;
  private static final int MOST_TURNS = 200;

  /** An agent's draft. */
  record Draft(
      @JsonPropertyDescription("The whole document, as it is to be saved.") String markdown,
      @JsonPropertyDescription(
              "For the person who reads it: what you assumed, what you changed, or your answer to their question. May be empty.")
          String note) {}

  /** What an agent cannot find out by itself. */
  record Unclear(
      @JsonPropertyDescription(
              "At most five, each with the answer that you would suggest. Empty if the goal is clear enough.")
          List<String> questions) {}

  private record Exchange(List<String> questions, String answer) {}

  private record Interview(List<Exchange> exchanges, boolean clear) {
    Interview with(Unclear unclear, Optional<String> answer) {
      Stream<Exchange> last = answer.stream().map(text -> new Exchange(unclear.questions(), text));
      return new Interview(Stream.concat(exchanges.stream(), last).toList(), answer.isEmpty());
    }
  }

  @Override
  public Ref<SpecResult> define(Flow flow, Ref<String> request) {
    Ref<String> goal = request.map(String::strip);
    Ref<SpecFiles> found = read(flow);
    flow.blockIf(
        "aimless",
        goal.zip(found, (text, papers) -> text.isEmpty() && papers.features().isEmpty()),
        aimless -> aimless,
        "There is no goal, and no PLAN.md with features to bring up to date. Start again with a goal.");
    Ref<List<String>> rules =
        flow.task("rules", ProjectRules.FIND, Ref.of(""))
            .repeatable()
            .map(all -> all.covering(List.of()));

    Ref<StepSkills> skills = settings.skills(flow);

    flow.phase("Clarify");
    Ref<Interview> interview =
        flow.<Interview>loop(
                "clarify",
                goal.map(text -> new Interview(List.of(), text.isEmpty())),
                (round, so) -> clarify(round, goal, so, skills))
            .until(Interview::clear)
            .maxRounds(MOST_INTERVIEWS)
            .orLast();

    flow.phase("Write");
    return flow.<Progress>loop(
            "document",
            goal.zip(found, (text, papers) -> Progress.start(strict, text, papers)),
            (round, progress) -> {
              Ref<Progress> after =
                  round.branch(
                      "next",
                      progress.map(it -> it.turn().reasons().isEmpty()),
                      ready -> approve(ready, progress),
                      due -> write(due, progress, interview, rules, skills));
              return after.zip(read(round), Progress::seeing);
            })
        .until(progress -> progress.next().isEmpty())
        .maxRounds(MOST_TURNS)
        .map(Progress::result);
  }

  private Ref<Interview> clarify(
      Flow flow, Ref<String> goal, Ref<Interview> interview, Ref<StepSkills> skills) {
    Ref<Unclear> unclear =
        planner(flow, "questions", Unclear.class, goal, interview)
            .skills(skills.map(all -> all.of("spec/clarify")))
            .prompt(settings.texts().prompt("spec/clarify"));
    Ref<Optional<String>> answer =
        flow.when(
            "unclear",
            unclear.map(it -> !it.questions().isEmpty()),
            ask -> ask.ask("answer", unclear.map(Specifying::numbered), Shape.of(String.class)));
    return interview.zip(unclear, answer, Interview::with);
  }

  private Ref<Progress> write(
      Flow flow,
      Ref<Progress> progress,
      Ref<Interview> interview,
      Ref<List<String>> rules,
      Ref<StepSkills> skills) {
    Ref<SpecDocument> paper = progress.map(it -> it.turn().paper());
    Map<SpecDocument.Kind, String> prompts =
        Stream.of(SpecDocument.Kind.values()).collect(toMap(kind -> kind, this::prompt));
    Ref<Draft> draft =
        planner(flow, "draft", Draft.class, progress.map(Progress::goal), interview)
            .prompt(paper.map(it -> requireNonNull(prompts.get(it.kind()))))
            .skills(skills.zip(paper, (all, which) -> all.of("spec/" + which.name())))
            .with("rule files", rules)
            .with("document", paper.map(SpecDocument::path))
            .with("why it is being written", progress.map(it -> it.turn().reasons()))
            .with("earlier documents", progress.zip(paper, Specifying::sources))
            .with(
                "its text now",
                progress.zip(paper, (it, which) -> present(it.papers().text(which))))
            .critic(
                Critic.<Draft, Progress>judge(
                    progress, (answer, it) -> it.judge(answer.markdown())));
    Ref<SpecFiles.Revision> revision =
        progress.zip(
            paper, draft, (it, which, answer) -> it.papers().revise(which, answer.markdown()));
    Ref<Boolean> saved =
        flow.task("save", revision, Boolean.class, SpecFiles::write)
            .repeatable()
            .mayWrite(paper.map(it -> List.of(it.path())));
    return progress.zip(draft.map(Draft::note), saved, Progress::drafted);
  }

  private static Ref<Progress> approve(Flow flow, Ref<Progress> progress) {
    Ref<SpecDocument> paper = progress.map(it -> it.turn().paper());
    Ref<Reply> reply =
        flow.approval("approve")
            .mayRefuse()
            .question(progress.map(Progress::question))
            .showing(
                "note",
                progress.zip(
                    paper, (it, which) -> present(it.notes().getOrDefault(which.path(), ""))))
            .showing("document", progress.zip(paper, (it, which) -> it.papers().text(which)));
    return progress.zip(reply, Progress::replied);
  }

  private <T> AgentStep<T> planner(
      Flow flow, String id, Class<T> answer, Ref<String> goal, Ref<Interview> interview) {
    return flow.agent(id, answer)
        .role("planner")
        .readOnly()
        .keepAfterEdits()
        .with("goal", goal.map(Specifying::present))
        .with("the user's answers", interview.map(Interview::exchanges))
        .timeout(settings.timeBudget());
  }

  private String prompt(SpecDocument.Kind kind) {
    String name = "spec/" + new SpecDocument(kind, "").name();
    return settings
        .texts()
        .prompt(
            kind == SpecDocument.Kind.REQUIREMENTS ? name + (strict ? "-strict" : "-light") : name,
            strict ? "spec/strict" : "spec/light",
            "spec/terms");
  }

  private static Ref<SpecFiles> read(Flow flow) {
    return flow.task(
            "read", Ref.done(), SpecFiles.class, (unused, context) -> SpecFiles.read(context))
        .repeatable();
  }

  private static Optional<String> sources(Progress progress, SpecDocument paper) {
    return present(
        Stream.concat(
                Stream.of(SpecDocument.PLAN).filter(plan -> !plan.equals(paper)),
                paper.sources().stream())
            .map(source -> "==> " + source.path() + " <==\n" + progress.papers().text(source))
            .collect(joining("\n\n")));
  }

  private static String numbered(Unclear unclear) {
    return IntStream.range(0, unclear.questions().size())
        .mapToObj(at -> (at + 1) + ". " + unclear.questions().get(at))
        .collect(joining("\n", "Before the plan is written:\n", ""));
  }

  private static Optional<String> present(String text) {
    return Optional.of(text).filter(it -> !it.isBlank());
  }
}
