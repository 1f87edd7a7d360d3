package io.agentworkbench.templates.playbooks;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/**
 * What one run of {@link Build} is asked to do. In JSON, every field may be left out.
 *
 * @param list a task list's path, its folder or its feature; if empty, the one list with open tasks
 * @param only the ids of the tasks to do, with those that they wait for; if empty, all open ones
 * @param includeOptional whether tasks that are marked optional are done too
 * @param qa whether a tester tries the whole feature at the end
 */
public record BuildRequest(
    @JsonProperty(defaultValue = "\"\"") String list,
    @JsonProperty(defaultValue = "[]") List<String> only,
    @JsonProperty(defaultValue = "false") boolean includeOptional,
    @JsonProperty(defaultValue = "false") boolean qa) {

  public BuildRequest {
    list = list == null ? "" : list;
    only = only == null ? List.of() : List.copyOf(only);
  }

  /** The open tasks of the project's one unfinished list. */
  public static BuildRequest openTasks() {
    return of("");
  }

  /** The open tasks of this list. */
  public static BuildRequest of(String list) {
    return new BuildRequest(list, List.of(), false, false);
  }

  /** A copy for only these tasks, and those that they wait for. */
  public BuildRequest withOnly(List<String> ids) {
    return new BuildRequest(list, ids, includeOptional, qa);
  }

  /** A copy that also does the tasks marked optional. */
  public BuildRequest withOptional() {
    return new BuildRequest(list, only, true, qa);
  }

  /** A copy that has a tester try the whole feature at the end. */
  public BuildRequest withQa() {
    return new BuildRequest(list, only, includeOptional, true);
  }
}
