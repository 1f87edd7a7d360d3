package io.agentworkbench.templates.develop.answers;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;

/** The answer of the planning stage. */
public record Plan(
    @JsonPropertyDescription("The approach, in a few sentences.") String approach,
    @JsonPropertyDescription("Interfaces, formats and behaviour that change or must be kept.")
        List<String> contracts,
    @JsonPropertyDescription("The work in order, each step with the files it touches.")
        List<String> steps,
    @JsonPropertyDescription("The tests that will show each criterion and decision to hold.")
        List<String> tests,
    List<String> risks,
    @JsonPropertyDescription("How to undo the change.") String rollback,
    @JsonPropertyDescription(
            "Paths that the plan needs beyond the contract's allowed paths. Usually empty.")
        List<String> additionalPaths,
    @JsonPropertyDescription("What is at stake beyond what the contract lists.")
        List<Concern> concerns,
    @JsonPropertyDescription("Material decisions that the contract does not hold yet. Often empty.")
        List<Proposal> decisions) {}
