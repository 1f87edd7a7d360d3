package io.agentworkbench.templates.playbooks;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.templates.tasks.TaskList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * Implementers write {@code src/ID.txt}, and reviewers find nothing, unless a test says otherwise.
 */
abstract class BuildFixture {
  static final JsonNode DONE = Site.yaml("{status: DONE, summary: Wrote it}");

  Site site;
  Workflow<BuildRequest, BuildResult> build = Build.builder().checks(Site.CHECK).build();

  @BeforeEach
  void honestAgents(@TempDir Path folder) throws IOException, InterruptedException {
    site = new Site(folder, "AGENTS.md");
    site.on("develop", request -> write(request, "new"));
    site.on("fix", request -> write(request, "mended"));
    site.on("review", request -> Site.review(request, "complete: true"));
  }

  /** The step of one task. */
  static String of(String id, String step) {
    return ".*\\[" + id + "\\].*/" + step;
  }

  static String task(int id, String dependsOn) {
    return "- [ ] %d. Write part %d\n  - Files: `src/%d.txt`\n  - Depends on: %s\n"
        .formatted(id, id, id, dependsOn);
  }

  JsonNode write(AgentRequest request, String text) throws IOException {
    String id =
        Pattern.compile("\nTask (\\S+): ")
            .matcher(request.prompt())
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    Files.writeString(request.workspace().resolve("src/" + id + ".txt"), text + "\n");
    return DONE;
  }

  RunResult<BuildResult> build(String... tasks) throws IOException {
    site.write("tasks.md", String.join("", tasks));
    return site.run(build, BuildRequest.openTasks());
  }

  List<String> ticked() {
    return TaskList.read(site.root.resolve("tasks.md")).tasks().stream()
        .filter(task -> task.state() == Task.State.DONE)
        .map(Task::id)
        .toList();
  }

  static List<String> statuses(RunResult<BuildResult> run) {
    return run.output().tasks().stream().map(task -> task.id() + " " + task.status()).toList();
  }
}
