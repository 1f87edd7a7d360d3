package io.agentworkbench.templates.develop.internal.state;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Role;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What an agent of the workflow is there for. Each has the role of its name. */
public enum Duty {
  MAIN("sizes, plans and judges the task, and makes small changes"),
  REPO_RESEARCHER("finds facts in the repository"),
  WEB_RESEARCHER("finds facts on the web"),
  IMPLEMENTER("writes and mends the change"),
  TESTER("tries to break the change"),
  REVIEWER("reviews the change"),
  SECONDARY_REVIEWER("reviews it again, blind to the first review"),
  ESCALATION_REVIEWER("rules on disputed findings"),
  EXPERT("plans major architecture, and takes over where the implementer is stuck");

  private final String job;

  Duty(String job) {
    this.job = job;
  }

  /** What it does, for a reader. */
  public String job() {
    return job;
  }

  /** Those who judge the work go by the code, and not by what earlier authors wrote down. */
  public boolean getsLessons() {
    return this == MAIN || this == IMPLEMENTER || this == EXPERT;
  }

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
