package io.agentworkbench.templates.playbooks;

import io.agentworkbench.Workflow;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import io.agentworkbench.templates.playbooks.internal.spec.Initializing;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Writes a project's rules for agents: its stack, layout, commands, conventions and testing. Topics
 * that are missing go into new files; no existing file is changed. The input is anything that the
 * user wants said, and may be empty.
 *
 * <pre>{@code
 * InitResult result = workbench.run(Init.builder().build(), "").output();
 * }</pre>
 *
 * <p>Its one role is planner.
 *
 * <p>A topic that the existing rules have a heading for is left out. {@code .claude/CLAUDE.md} is
 * created only if there is no {@code CLAUDE.md}.
 */
public final class Init {
  /** The workflow's name. */
  public static final String NAME = "init";

  /** One line for listings. */
  public static final String DESCRIPTION =
      "Write the project's missing rules for agents; no existing file is changed.";

  /** Where the rules go. */
  public enum Format {
    /** {@code AGENTS.md} or, if that exists, {@code .agents/AGENTS.md}. */
    AGENTS,
    /** {@code .claude/CLAUDE.md}, and a file for each topic in {@code .claude/rules/}. */
    CLAUDE
  }

  private Init() {}

  /** Starts from the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** Settings that hold for every run. A later call overrides an earlier one. Not thread-safe. */
  public static final class Builder {
    private PlaybookSettings settings = PlaybookSettings.defaults();
    private Optional<Format> format = Optional.empty();

    private Builder() {}

    /** By default {@code AGENTS}, unless the project has rules for Claude Code and no others. */
    public Builder format(Format layout) {
      format = Optional.of(layout);
      return this;
    }

    /**
     * Takes a project's checks, and the prompt that it replaces below {@code .agents/workbench}.
     */
    public Builder project(Path root) {
      settings = settings.withProject(root);
      return this;
    }

    /** The commands to name as the project's checks; by default those of its build file. */
    public Builder checks(String... commands) {
      settings = settings.withChecks(List.of(commands));
      return this;
    }

    /** A folder whose {@code prompts/} replace the bundled file. */
    public Builder texts(Path folder) {
      settings = settings.withTexts(folder);
      return this;
    }

    /** Reads the prompt, and lays out the workflow. */
    public Workflow<String, InitResult> build() {
      return Workflow.define(
              NAME, String.class, InitResult.class, new Initializing(settings, format))
          .withDescription(DESCRIPTION);
    }
  }
}
