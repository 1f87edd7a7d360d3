package io.agentworkbench.templates.playbooks.internal.everyday;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.Change;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.playbooks.FeatureRequest;
import io.agentworkbench.templates.playbooks.TestedChange;
import io.agentworkbench.templates.playbooks.internal.Briefing;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Plan, design, prepare, a failing test, the implementation, and the archive. */
public record FeatureDevelopment(PlaybookSettings settings, String notesFolder)
    implements Stage<FeatureRequest, TestedChange> {
  record Plan(
      @JsonPropertyDescription("The feature, in under ten words.") String title,
      @JsonPropertyDescription("Observable behaviours that together mean the goal is reached.")
          List<String> criteria,
      @JsonPropertyDescription("The test files to add or extend, from the repository's root.")
          List<String> testFiles,
      @JsonPropertyDescription(
              "What you learned about the code that the next steps need, each with its file.")
          List<String> findings,
      @JsonPropertyDescription(
              "Only what you cannot plan without, and the user alone can answer. Usually empty.")
          List<String> questions) {
    List<String> gaps() {
      return new Gaps()
          .text("title", title)
          .some("criteria", criteria)
          .files("testFiles", testFiles)
          .list();
    }
  }

  record Ideas(
      @JsonPropertyDescription(
              "Two to four really different approaches, each with what it gains and costs.")
          List<String> approaches) {
    List<String> gaps() {
      return new Gaps()
          .some("approaches", approaches)
          .unless(approaches.size() > 1, "Give at least two approaches.")
          .list();
    }
  }

  record Design(
      @JsonPropertyDescription("The approach chosen, and why over the others.") String approach,
      @JsonPropertyDescription("The names and signatures that the test will call.")
          List<String> interfaces,
      @JsonPropertyDescription("The changes in order, each with its file.") List<String> steps,
      List<String> risks) {
    List<String> gaps() {
      return new Gaps().text("approach", approach).some("steps", steps).list();
    }
  }

  @Override
  public Ref<TestedChange> define(Flow flow, Ref<FeatureRequest> request) {
    flow.phase("Restore");
    Briefing briefing =
        Briefing.of(flow, settings, settings.project(flow, true), "everyday/common");
    Notes notes = Notes.restore(flow, notesFolder);

    flow.phase("Plan");
    Ref<String> asked = request.map(FeatureRequest::goal);
    Ref<Plan> draft = plan(flow, briefing, notes, asked);
    Ref<Optional<String>> reply =
        flow.when(
            "unclear",
            draft.map(it -> !it.questions().isEmpty()),
            unclear ->
                unclear.ask(
                    "questions",
                    draft.map(it -> String.join("\n", it.questions())),
                    Shape.of(String.class)));
    Ref<String> goal =
        asked.zip(
            draft,
            reply,
            (text, it, answer) ->
                text
                    + answer
                        .map(
                            words ->
                                "\n\nAsked: "
                                    + String.join(" ", it.questions())
                                    + "\nThe user answered: "
                                    + words)
                        .orElse(""));
    Ref<Plan> plan =
        flow.branch(
            "answered",
            reply.map(Optional::isPresent),
            again -> plan(again, briefing, notes, goal),
            same -> draft);
    notes.write(flow, "note-plan", plan.zip(goal, request, FeatureDevelopment::planned));

    flow.phase("Design");
    Ref<Optional<Design>> design =
        flow.when(
            "designing",
            request.map(it -> it.skipDesign().isEmpty()),
            wanted -> design(wanted, briefing, notes, goal, plan));
    Ref<Assignment> work =
        Ref.combine(
            v -> assignment(v.get(goal), v.get(plan), v.get(design), v.get(request)),
            goal,
            plan,
            design,
            request);

    flow.phase("Prepare");
    Ref<CheckRun> baseline = briefing.checks().baseline(flow);
    notes.write(
        flow,
        "note-baseline",
        baseline.zip(
            plan,
            (run, it) ->
                Note.of(
                    Page.PROGRESS
                        .entry("Before any change: " + it.title())
                        .checks(run.results()))));
    Change change =
        TestWriting.beginWhenGreen(flow, briefing.checks(), baseline, Ref.of(true))
            .without(Ref.of(notes.paths()));

    flow.phase("Test");
    Ref<FailingTest> test =
        flow.<FailingTest>when(
                "testing",
                request.map(it -> it.skipFailingTest().isEmpty()),
                new TestWriting(briefing, notes, change, work)::run)
            .map(written -> written.orElse(FailingTest.WAIVED));

    flow.phase("Implement");
    Ref<Boolean> verify = request.map(it -> it.skipVerification().isEmpty());
    return new Implementation(briefing, notes, change, work, test, verify)
        .run(
            flow,
            "implement",
            built ->
                built.zip(
                    plan,
                    request,
                    (done, it, wishes) ->
                        Note.of(
                                skips(
                                    Implementation.archived(
                                        Page.PROGRESS, "Done: " + it.title(), done),
                                    wishes))
                            .reaching(Milestone.ARCHIVED, true)));
  }

  private static Assignment assignment(
      String goal, Plan plan, Optional<Design> design, FeatureRequest request) {
    Map<String, Object> how = new TreeMap<>(Map.of("findings", plan.findings(), "design", design));
    request.skipFailingTest().ifPresent(reason -> how.put("failingTestWaived", reason));
    return new Assignment(goal, plan.title(), plan.criteria(), plan.testFiles(), Shape.toJson(how));
  }

  private static Ref<Plan> plan(Flow flow, Briefing briefing, Notes notes, Ref<String> goal) {
    return briefing
        .adviser(flow.agent("plan", Plan.class), "main", "everyday/plan")
        .with("goal", goal)
        .with("notes", notes.excerpts())
        .critic(Gaps.critic(Plan::gaps));
  }

  private static Ref<Design> design(
      Flow flow, Briefing briefing, Notes notes, Ref<String> goal, Ref<Plan> plan) {
    Ref<Ideas> ideas =
        briefing
            .adviser(flow.agent("brainstorm", Ideas.class), "main", "everyday/brainstorm")
            .with("goal", goal)
            .with("plan", plan)
            .critic(Gaps.critic(Ideas::gaps));
    Ref<Design> design =
        briefing
            .adviser(flow.agent("design", Design.class), "main", "everyday/design")
            .with("goal", goal)
            .with("plan", plan)
            .with("approaches", ideas)
            .critic(Gaps.critic(Design::gaps));
    notes.write(flow, "note", design.zip(ideas, plan, FeatureDevelopment::designed));
    return design;
  }

  private static Note planned(Plan plan, String goal, FeatureRequest request) {
    List<String> stages =
        new ArrayList<>(
            Milestone.titles(
                Milestone.DESIGN,
                Milestone.RED,
                Milestone.GREEN,
                Milestone.VERIFIED,
                Milestone.REVIEWED,
                Milestone.ARCHIVED));
    request.skipDesign().ifPresent(reason -> stages.remove(Milestone.DESIGN.title));
    request.skipVerification().ifPresent(reason -> stages.remove(Milestone.VERIFIED.title));
    request.skipFailingTest().ifPresent(reason -> stages.remove(Milestone.RED.title));
    Note.Entry entry =
        Page.TASK_PLAN
            .entry("Feature: " + plan.title())
            .text("Goal", goal)
            .list("Acceptance criteria", plan.criteria())
            .list("Left open", plan.questions());
    return Note.of(
        skips(entry, request).boxes("Stages", stages),
        Page.FINDINGS.entry(plan.title()).list("Found", plan.findings()));
  }

  private static Note designed(Design design, Ideas ideas, Plan plan) {
    return Note.of(
            Page.FINDINGS
                .entry("Approaches: " + plan.title())
                .list("Considered", ideas.approaches())
                .text("Chosen", design.approach())
                .list("Risks", design.risks()),
            Page.TASK_PLAN
                .entry("Design: " + plan.title())
                .list("Interfaces", design.interfaces())
                .list("Steps", design.steps()))
        .reaching(Milestone.DESIGN, true);
  }

  private static Note.Entry skips(Note.Entry entry, FeatureRequest request) {
    return entry
        .text("Design skipped on the user's word", request.skipDesign().orElse(""))
        .text("Failing test skipped on the user's word", request.skipFailingTest().orElse(""))
        .text("Verification skipped on the user's word", request.skipVerification().orElse(""));
  }
}
