package io.agentworkbench.templates.tasks;

import java.util.List;
import java.util.Optional;

/**
 * One checkbox of a {@link TaskList}.
 *
 * @param id unique in its list: the label, such as {@code 2.1} or {@code T014}, or without one the
 *     first words of the title. A repeat gets {@code ~2}, {@code ~3} and so on.
 * @param title the rest of its line, without label and tags
 * @param optional marked with a star after the box or with "(optional)", or struck through
 * @param parallel marked {@code [P]} or {@code (P)}: it need not wait for the marked tasks beside
 *     it
 * @param parent the id of the task that it is indented under, or that its label extends
 * @param group the phase heading above it or else the nearest heading; empty without one
 * @param tags its other tags in brackets, such as {@code US1}
 * @param detail the lines below it that are not tasks themselves
 * @param requirements what its "Requirements" lines cite, with ranges written out
 * @param files the relative paths that title and detail name; a folder ends in a slash
 * @param dependsOn the ids on its dependency line, in its "(depends on ...)" and in the wave before
 *     its own. See also {@link TaskList#follows}.
 * @param line the line of its box, from 1
 */
public record Task(
    String id,
    String title,
    State state,
    boolean optional,
    boolean parallel,
    Optional<String> parent,
    String group,
    List<String> tags,
    String detail,
    List<String> requirements,
    List<String> files,
    List<String> dependsOn,
    int line) {

  /** What a box holds. */
  public enum State {
    /** {@code [ ]} */
    OPEN,
    /** {@code [/]}; also read from {@code [-]}, {@code [~]} and {@code [>]} */
    IN_PROGRESS,
    /** {@code [!]}; also read from {@code [?]} */
    BLOCKED,
    /** {@code [x]}; also read from {@code [X]} and check marks */
    DONE
  }

  public Task {
    tags = List.copyOf(tags);
    requirements = List.copyOf(requirements);
    files = List.copyOf(files);
    dependsOn = List.copyOf(dependsOn);
  }
}
