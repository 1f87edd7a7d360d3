package io.agentworkbench.templates.develop.internal.state;

/** A question and what was said to it, by a person or by Main. */
public record Exchange(String question, String response, String by) {}
