package io.agentworkbench.spi;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * A model's wish to call a Java tool.
 *
 * @param id the model's own name for the request; may be empty
 * @param arguments as the model gave them, or as a string if they were not JSON
 */
public record ToolRequest(String id, String tool, JsonNode arguments) {}
