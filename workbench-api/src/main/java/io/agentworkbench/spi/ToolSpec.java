package io.agentworkbench.spi;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * A Java tool as a model is told of it.
 *
 * @param schema the JSON Schema of its arguments, which are always an object
 * @param readOnly whether it only looks things up
 */
public record ToolSpec(String name, String description, JsonNode schema, boolean readOnly) {}
