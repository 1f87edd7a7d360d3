package io.agentworkbench.cli.internal.develop;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Workflows;
import io.agentworkbench.cli.internal.serve.StoreHost;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.server.Task;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A server at which only the demo can be started, each time on a new sample. */
final class DemoHost extends StoreHost {
  private final Setup setup;
  private final Path folder;
  private final boolean scripted;
  private final RunOptions first;

  DemoHost(Setup setup, Path folder, boolean scripted, RunOptions first) {
    super(setup);
    this.setup = setup;
    this.folder = folder;
    this.scripted = scripted;
    this.first = first;
  }

  @Override
  protected void begin() {
    super.begin();
    launch(first);
  }

  @Override
  public Map<String, String> workflows() {
    return Map.of(DemoLaunch.REFERENCE, "On a new sample repository: " + SampleRepository.GOAL);
  }

  /** It stands for the form alone, which has no fields. */
  @Override
  public Workflow<?, ?> workflow(String name) {
    Shape<JsonNode> nothing =
        Shape.json(Json.object().put("type", "object").put("additionalProperties", false));
    return Workflow.define(name, nothing, nothing, (flow, input) -> input);
  }

  @Override
  public String start(Task task) {
    return launch(task.options());
  }

  private String launch(RunOptions options) {
    Path repository = folder.resolve("shop");
    for (int n = 2; !repository.toFile().mkdir() && Files.exists(repository); n++) {
      repository = folder.resolve("shop-" + n);
    }
    try {
      SampleRepository.create(repository, scripted);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    setup.shell().note("Sample repository: " + repository);
    Setup inSample = setup.withDir(repository);
    DemoLaunch demo = new DemoLaunch(inSample, scripted, true);
    return start(inSample, new Workflows.Found(DemoLaunch.REFERENCE, demo), options);
  }
}
