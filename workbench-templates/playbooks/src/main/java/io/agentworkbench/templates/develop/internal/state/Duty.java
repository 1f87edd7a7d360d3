package io.agentworkbench.templates.develop.internal.state;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Role;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What an agent of the workflow is there for. Each has the role of its name. */
public enum Duty {
  MAIN,
  REPO_RESEARCHER,
  WEB_RESEARCHER,
  IMPLEMENTER,
  TESTER,
  REVIEWER,
  SECONDARY_REVIEWER,
  ESCALATION_REVIEWER,
  EXPERT;

  /** The role of this name in the configuration. */
  public static Duty named(String id) {
    return Stream.of(values())
        .filter(role -> role.id().equals(id))
        .findFirst()
        .orElseThrow(
            () ->
                new WorkbenchException(
                    "develop has no role '%s'. Use one of: %s."
                        .formatted(id, Stream.of(values()).map(Duty::id).collect(joining(", ")))));
  }

  /** Its name in the configuration. */
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** What it needs if the host configures nothing. */
  public Role defaults() {
    return Role.named(id())
        .optionalTools(this == WEB_RESEARCHER ? List.of("WebSearch", "WebFetch") : List.of())
        .build();
  }
}
