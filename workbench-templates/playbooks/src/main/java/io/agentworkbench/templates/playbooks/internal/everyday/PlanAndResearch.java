package io.agentworkbench.templates.playbooks.internal.everyday;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.Stage;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.templates.playbooks.StagedPlan;
import io.agentworkbench.templates.playbooks.internal.Briefing;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** State the problem, explore, design, and leave a staged plan. Every agent is read-only. */
public record PlanAndResearch(PlaybookSettings settings, String notesFolder)
    implements Stage<String, StagedPlan> {
  record Problem(
      @JsonPropertyDescription("The subject, in under ten words.") String title,
      @JsonPropertyDescription("Who has which problem, and why it matters. No solution.")
          String statement,
      @JsonPropertyDescription("What a solution must do or keep, each with where that is written.")
          List<String> requirements,
      @JsonPropertyDescription("What has to be found out in the code before a design is possible.")
          List<String> toExplore) {
    List<String> gaps() {
      return new Gaps()
          .text("title", title)
          .text("statement", statement)
          .some("toExplore", toExplore)
          .list();
    }
  }

  record Fact(
      String finding,
      @JsonPropertyDescription(
              "The file that shows it, from the repository's root. Empty if the finding is that something does not exist.")
          String file,
      @JsonPropertyDescription("The line, or 0 for the file as a whole.") int line) {
    String text() {
      return file.isEmpty()
          ? finding + " (no source)"
          : finding + " (" + file + (line > 0 ? ":" + line : "") + ")";
    }
  }

  record Exploration(
      List<Fact> findings,
      List<String> risks,
      @JsonPropertyDescription("What the repository cannot answer.") List<String> questions) {
    List<String> gaps() {
      return new Gaps().some("findings", findings.stream().map(Fact::finding).toList()).list();
    }
  }

  record Step(
      @JsonPropertyDescription("What is done in this stage, with its files.") String work,
      @JsonPropertyDescription("The test or observation that shows it finished.") String doneWhen) {
    String text() {
      return work + " Done when: " + doneWhen;
    }
  }

  record Proposal(
      String approach,
      List<String> inScope,
      List<String> outOfScope,
      @JsonPropertyDescription("Each alternative, and what choosing against it gains and costs.")
          List<String> tradeOffs,
      @JsonPropertyDescription("Each can be checked by a test or a measurement.")
          List<String> successCriteria,
      List<Step> stages,
      @JsonPropertyDescription("The one thing to do first.") String nextAction) {
    List<String> gaps() {
      return new Gaps()
          .text("approach", approach)
          .some("inScope", inScope)
          .some("tradeOffs", tradeOffs)
          .some("successCriteria", successCriteria)
          .some(
              "stages", stages.stream().flatMap(it -> Stream.of(it.work(), it.doneWhen())).toList())
          .text("nextAction", nextAction)
          .list();
    }
  }

  private static final Action<List<Fact>, List<Fact>> FIND_UNFOUNDED =
      Action.of(
          "check-sources",
          Shape.listOf(Fact.class),
          Shape.listOf(Fact.class),
          PlanAndResearch::unfounded);

  @Override
  public Ref<StagedPlan> define(Flow flow, Ref<String> goal) {
    flow.phase("Restore");
    Briefing briefing =
        Briefing.of(flow, settings, settings.project(flow, false), "everyday/common");
    Notes notes = Notes.restore(flow, notesFolder);

    flow.phase("Problem");
    Ref<Problem> problem =
        briefing
            .adviser(flow.agent("problem", Problem.class), "main", "everyday/problem")
            .with("goal", goal)
            .with("notes", notes.excerpts())
            .critic(Gaps.critic(Problem::gaps));

    flow.phase("Explore");
    Ref<Exploration> explored =
        briefing
            .adviser(
                flow.agent("explore", Exploration.class), "repo-researcher", "everyday/explore")
            .with("problem", problem)
            .with("notes", notes.excerpts())
            .critic(Gaps.critic(Exploration::gaps));
    Ref<List<Fact>> unfounded =
        flow.task("sources", FIND_UNFOUNDED, explored.map(Exploration::findings)).repeatable();
    Ref<Exploration> found =
        explored.zip(
            unfounded,
            (all, bad) ->
                new Exploration(
                    all.findings().stream().filter(fact -> !bad.contains(fact)).toList(),
                    all.risks(),
                    all.questions()));
    Ref<List<String>> unverified = unfounded.map(facts -> facts.stream().map(Fact::text).toList());
    notes.write(flow, "note-findings", problem.zip(found, unverified, PlanAndResearch::explored));

    flow.phase("Design");
    Ref<Proposal> proposal =
        briefing
            .adviser(flow.agent("propose", Proposal.class), "main", "everyday/propose")
            .with("goal", goal)
            .with("problem", problem)
            .with("exploration", found)
            .critic(Gaps.critic(Proposal::gaps));
    notes.write(flow, "note-plan", problem.zip(proposal, found, PlanAndResearch::planned));

    return Ref.combine(
        v ->
            new StagedPlan(
                v.get(problem).statement(),
                stages(v.get(proposal)),
                v.get(proposal).nextAction(),
                v.get(found).questions(),
                v.get(unverified)),
        problem,
        proposal,
        found,
        unverified);
  }

  /** The findings that cite a place which does not exist. */
  private static List<Fact> unfounded(List<Fact> facts, ActionContext context) throws IOException {
    List<Fact> unfounded = new ArrayList<>();
    for (Fact fact : facts) {
      if (!fact.file().isEmpty() && !exists(fact, context.workspace().root())) {
        unfounded.add(fact);
      }
    }
    return unfounded;
  }

  private static boolean exists(Fact fact, Path root) throws IOException {
    Optional<Path> path =
        ConfinedPaths.withoutLinks(root, fact.file().replaceAll("^\\./|/$", ""))
            .filter(Files::exists);
    if (path.isEmpty() || fact.line() < 1 || !Files.isRegularFile(path.get())) {
      return path.isPresent();
    }
    try (Stream<String> lines = Files.lines(path.get(), StandardCharsets.ISO_8859_1)) {
      return lines.limit(fact.line()).count() == fact.line();
    }
  }

  private static List<String> stages(Proposal proposal) {
    return proposal.stages().stream().map(Step::text).toList();
  }

  private static Note explored(Problem problem, Exploration found, List<String> unverified) {
    return Note.of(
        Page.FINDINGS
            .entry(problem.title())
            .text("Problem", problem.statement())
            .list("Requirements", problem.requirements())
            .list("Found", found.findings().stream().map(Fact::text).toList())
            .list("Unverified, as the place cited does not exist", unverified)
            .list("Risks", found.risks())
            .list("Open questions", found.questions()));
  }

  private static Note planned(Problem problem, Proposal proposal, Exploration found) {
    return Note.of(
        Page.TASK_PLAN
            .entry("Plan: " + problem.title())
            .text("Problem", problem.statement())
            .text("Approach", proposal.approach())
            .list("In scope", proposal.inScope())
            .list("Out of scope", proposal.outOfScope())
            .list("Trade-offs", proposal.tradeOffs())
            .list("Success criteria", proposal.successCriteria())
            .boxes("Stages", stages(proposal))
            .text("Next action", proposal.nextAction()),
        Page.PROGRESS
            .entry("Planned: " + problem.title())
            .list("Open questions", found.questions())
            .text("Next action", proposal.nextAction()));
  }
}
