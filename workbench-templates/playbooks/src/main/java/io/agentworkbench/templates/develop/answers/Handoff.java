package io.agentworkbench.templates.develop.answers;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;

/** The implementer's answer. It describes the whole task so far, not only the last round. */
public record Handoff(
    @JsonPropertyDescription("DONE, unless your instructions call for another.") Status status,
    @JsonPropertyDescription("What changed and why, in a few sentences.") String summary,
    @JsonPropertyDescription("One entry for each acceptance criterion (AC1, ...).")
        List<Trace> requirements,
    @JsonPropertyDescription("One entry for each CONFIRMED decision in the contract (D1, ...).")
        List<Trace> confirmedDecisions,
    @JsonPropertyDescription(
            "What callers, data or configuration must do differently, or that nothing changes for them.")
        String compatibility,
    @JsonPropertyDescription("The commands that you ran, each with its result.")
        List<String> checksRun,
    @JsonPropertyDescription("What is not done or not tested.") List<String> limits,
    Walkthrough walkthrough,
    @JsonPropertyDescription("What turned out to be at stake beyond what the contract lists.")
        List<Concern> concerns,
    @JsonPropertyDescription(
            "Material decisions that the contract does not hold yet. Usually empty.")
        List<Proposal> decisions,
    @JsonProperty(defaultValue = "[]")
        @JsonPropertyDescription(
            "With NEEDS_DECISION, paths beyond the allowed ones that you must change to finish. Usually empty.")
        List<String> neededPaths,
    @JsonPropertyDescription(
            "Open findings that you hold to be wrong and did not act on. Usually empty.")
        List<Objection> objections,
    @JsonPropertyDescription("Lessons that would help later tasks in this project. Usually empty.")
        List<Lesson> knowledge,
    @JsonProperty(defaultValue = "[]")
        @JsonPropertyDescription("Lessons that you were given and that are no longer true.")
        List<Stale> staleLessons) {
  public Handoff {
    neededPaths = neededPaths == null ? List.of() : neededPaths;
    staleLessons = staleLessons == null ? List.of() : staleLessons;
  }

  /** How far the work got. */
  public enum Status {
    DONE,
    NEEDS_DECISION,
    STUCK,
    DISPUTED,
    /** The developer's request for changes upsets the plan. */
    NEEDS_PLAN
  }

  /** Where a requirement or decision is carried out and tested. */
  public record Trace(
      @JsonPropertyDescription("Its id in the contract.") String id,
      @JsonPropertyDescription("path:line of the code.") String where,
      @JsonPropertyDescription("The test that covers it, or why none can.") String test) {}

  /** What a developer needs to take the code over. */
  public record Walkthrough(
      @JsonPropertyDescription("The call chain and data flow, from the entry point.")
          String callChain,
      @JsonPropertyDescription("The abstractions, their state, and the rules that must hold.")
          String abstractions,
      @JsonPropertyDescription("What you chose, and what it costs.") String tradeOffs,
      @JsonPropertyDescription("Where the next change of this kind would go.") String whereToExtend,
      @JsonPropertyDescription("Where to look first when it misbehaves.") String whereToDebug,
      @JsonProperty(defaultValue = "[]")
          @JsonPropertyDescription("The few types and functions to read first.")
          List<Symbol> keySymbols) {
    public Walkthrough {
      keySymbols = keySymbols == null ? List.of() : keySymbols;
    }
  }

  /** A type or function, the path of the file that has it, and what it is for. */
  public record Symbol(String name, String file, String purpose) {}

  /** A lesson to retire, by its id. */
  public record Stale(String id, String reason) {}

  /** The implementer's case against a finding. */
  public record Objection(
      @JsonPropertyDescription("The finding's id, such as F1.") String finding,
      @JsonPropertyDescription("The evidence that it is wrong.") String reason) {}

  /** A knowledge candidate. */
  public record Lesson(
      Kind kind,
      @JsonPropertyDescription(
              "The Markdown file that it belongs in, such as AGENTS.md or docs/adr/0007-money.md. Empty for MEMORY.")
          String path,
      @JsonPropertyDescription("The Markdown to add there.") String text) {

    /** Where knowledge is kept. */
    public enum Kind {
      /** The project's lessons, which later tasks are given by their tags. */
      MEMORY,
      PROJECT_DOCS,
      AGENT_RULES,
      ADR,
      SKILL
    }
  }
}
