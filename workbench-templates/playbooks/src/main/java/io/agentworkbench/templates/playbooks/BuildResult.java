package io.agentworkbench.templates.playbooks;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import io.agentworkbench.templates.playbooks.internal.build.ResultStyle;
import java.util.List;
import org.immutables.value.Value;

/**
 * What a run of {@link Build} did. Unless {@link #failures} is empty, the run has not succeeded.
 *
 * <p>Only Workbench implements this interface.
 */
@Value.Immutable
@ResultStyle
@JsonDeserialize(builder = BuildResult.Builder.class)
public interface BuildResult {
  /** Starts a result. */
  static Builder builder() {
    return new Builder();
  }

  /** The path of the task list in the workspace. */
  String list();

  /** The tasks that were open, in the order of the list. */
  List<TaskResult> tasks();

  /** The ids of the tasks that were worked on together, group after group. */
  List<List<String>> groups();

  /** What differs in the workspace now, the list and the lessons included. */
  List<String> changedFiles();

  /** The documentation that implementers updated or found out of date, and what the build wrote. */
  List<String> docUpdates();

  /** Each task that is not done, and each P0 or P1 that QA found. */
  List<String> failures();

  /** Findings that held no task back, implementers' remarks, and doubts about the list's form. */
  List<String> openIssues();

  /** The ids of tasks that an earlier build finished, and whose requirements have changed since. */
  List<String> outdatedTasks();

  /** Builds a result, for example to stand in for a build in a test. */
  final class Builder extends ImmutableBuildResult.Builder {
    Builder() {}
  }
}
