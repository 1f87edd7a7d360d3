package io.agentworkbench.spi;

/** What a model is to be told of its request. */
public record ToolResult(ToolRequest request, String text, boolean error) {}
