package io.agentworkbench.cli.internal.command;

import com.google.auto.service.AutoService;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.RunJson;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Brings back the copy of uncommitted work that a run took before it began. */
@AutoService(Subcommand.class)
@Command(
    name = "restore",
    description =
        "Bring back uncommitted files as they were when a run began, or as you left them while it rested.")
public final class RestoreCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "RUN", description = "The run's id.")
  String runId = "";

  @Parameters(
      index = "1..*",
      paramLabel = "PATH",
      description = "Files or folders; without any, all that were uncommitted.")
  List<String> paths = new ArrayList<>();

  @Override
  public int run(Setup setup) throws IOException {
    try (WorkbenchClient store = setup.client()) {
      RunResult<?> run = store.result(runId);
      Path backup = store.folder(runId).resolve("backup");
      Path workspace = run.workspace().orElseGet(setup::dir);
      if (!Files.isDirectory(workspace)) {
        throw new WorkbenchException(
            "The run's workspace, %s, is gone. Make that folder again, or take the copies from %s."
                .formatted(workspace, backup));
      }
      List<String> relative = new ArrayList<>();
      for (String path : paths) {
        relative.add(relative(workspace, path, setup.shell().folder()));
      }
      List<String> restored = store.restore(runId, relative);
      Path replaced = backup.resolve("replaced");
      setup.print(
          RunJson.of(run).set("restored", Shape.toJson(restored)),
          "Restored "
              + PlainText.count(restored.size(), "file")
              + " in "
              + workspace
              + Text.list(restored)
              + (Files.exists(replaced) ? "\nWhat was overwritten is kept in " + replaced : ""));
      return Exit.OK;
    }
  }

  /** A path is taken from the current folder if that is in the workspace, else from its root. */
  private static String relative(Path workspace, String typed, Path current) throws IOException {
    if (typed.isEmpty()) {
      throw new WorkbenchException("A PATH is empty. Name a file or a folder, or leave it out.");
    }
    Path root = workspace.toRealPath();
    Path here = current.toRealPath();
    Path path = (here.startsWith(root) ? here : root).resolve(typed).normalize();
    return (path.startsWith(workspace) ? workspace : root).relativize(path).toString();
  }
}
