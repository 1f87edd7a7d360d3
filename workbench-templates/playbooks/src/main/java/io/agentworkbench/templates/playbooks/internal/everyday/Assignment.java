package io.agentworkbench.templates.playbooks.internal.everyday;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * What the agents that test, implement and review are told.
 *
 * @param plan the design of a feature, or the diagnosis of a bug
 */
record Assignment(
    String goal, String title, List<String> criteria, List<String> testFiles, JsonNode plan) {}
