package io.agentworkbench.cli.internal.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.service.AutoService;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Stores;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.engine.Moved;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.RunStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Moves stored runs to another store. */
@AutoService(Subcommand.class)
@Command(
    name = "move",
    description = "Move runs to another store. If that is cut short, give the command again.")
public final class MoveCommand implements Subcommand {
  @Parameters(
      paramLabel = "RUN",
      arity = "0..*",
      description = "The runs' ids. By default all move; with --dir, those of one workspace.")
  List<String> runIds = new ArrayList<>();

  @Option(
      names = "--to",
      required = true,
      paramLabel = "STORE",
      description = "A state folder, or a JDBC URL as for --store.")
  String to = "";

  @Override
  public int run(Setup setup) {
    Moved moved;
    try (WorkbenchClient client = setup.client();
        Workbench target = Workbench.builder().store(target(setup)).build()) {
      if (!(client instanceof Workbench source)) {
        throw new WorkbenchException("Runs on Temporal cannot move. Leave out --temporal.");
      }
      if (!runIds.isEmpty()) {
        moved = source.moveRuns(target, runIds);
      } else if (setup.givenDir().isPresent()) {
        moved =
            source.moveRuns(
                target,
                source.runs().stream().filter(setup::covers).map(RunResult::runId).toList());
      } else {
        moved = source.moveRuns(target);
      }
    }
    moved.left().values().forEach(setup.shell()::note);
    setup.print(
        Json.object()
            .<ObjectNode>set("moved", Shape.toJson(moved.runs()))
            .set("left", Shape.toJson(moved.left())),
        "Moved "
            + PlainText.count(moved.runs().size(), "run")
            + (moved.left().isEmpty() ? "." : ", and left " + moved.left().size() + "."));
    return moved.left().isEmpty() ? Exit.OK : Exit.BLOCKED;
  }

  private RunStore target(Setup setup) {
    if (to.isBlank()) {
      throw new WorkbenchException("--to takes a state folder or a JDBC URL.");
    }
    if (!Stores.isUrl(to) && !Stores.isUrl(setup.storeName())) {
      Path folder = setup.shell().resolve(to);
      if (ConfinedPaths.real(folder).equals(ConfinedPaths.real(setup.state().toAbsolutePath()))) {
        throw new WorkbenchException("The runs are in " + folder + " already. Name another store.");
      }
    }
    return Stores.open(setup, to);
  }
}
