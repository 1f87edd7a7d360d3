package io.agentworkbench.templates.markdown.internal.run;

import io.agentworkbench.agent.Role;
import java.util.List;
import java.util.Optional;

/**
 * A step that an agent carries out.
 *
 * @param source its file and line
 * @param commands what its author lets it run unasked
 * @param promised the files that it says it writes
 * @param paths all paths that it names
 * @param text its own lines
 */
record StepCall(
    String id,
    String source,
    Optional<String> phase,
    Role role,
    String prompt,
    List<String> commands,
    List<String> promised,
    List<String> paths,
    String text) {}
