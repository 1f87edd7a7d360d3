package io.agentworkbench.templates.develop.internal.state;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Role;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The roles of the workflow. */
public enum Crew {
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
  public static Crew named(String id) {
    return Stream.of(values())
        .filter(role -> role.id().equals(id))
        .findFirst()
        .orElseThrow(
            () ->
                new WorkbenchException(
                    "develop has no role '%s'. Use one of: %s."
                        .formatted(id, Stream.of(values()).map(Crew::id).collect(joining(", ")))));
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
