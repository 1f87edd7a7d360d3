package io.agentworkbench.cli.internal.definitions;

import static java.util.Objects.requireNonNull;

import com.google.auto.service.AutoService;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Confirmations;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.StartOptions;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.scripts.ScriptCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Has a model draft a workflow, and runs it once the user confirms it. */
@AutoService(Subcommand.class)
@Command(
    name = "plan",
    description = "Have a model draft a workflow, and run it once you confirm it.")
public final class PlanCommand implements Subcommand.WithRunOptions {
  @Parameters(paramLabel = "GOAL", description = "What the workflow is to achieve.")
  List<String> words = new ArrayList<>();

  @Option(names = "--save", paramLabel = "FILE", description = "Also write the plan to a new file.")
  @Nullable Path save;

  @Option(names = "--script", description = "Draft a JavaScript workflow script instead of YAML.")
  boolean script;

  @Mixin StartOptions start = new StartOptions();

  @Override
  public int run(Setup setup) throws IOException, InterruptedException {
    Optional<Path> file = Optional.ofNullable(save);
    if (file.filter(path -> Files.exists(path, LinkOption.NOFOLLOW_LINKS)).isPresent()) {
      throw new WorkbenchException(save + " already exists. Give --save a new file.");
    }
    return SayAndPlan.run(
        setup,
        script ? ScriptCatalog.PLANNER : SayAndPlan.PLAN,
        String.join(" ", words),
        result ->
            file.ifPresent(
                path -> Confirmations.first(result).ifPresent(plan -> write(plan, path, setup))));
  }

  /** A file that cannot be written must not hide how the run went. */
  private static void write(String plan, Path file, Setup setup) {
    try {
      Files.createDirectories(requireNonNull(file.getParent()));
      Files.writeString(file, plan, StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      setup
          .shell()
          .note("The plan could not be saved as " + file + ": " + e + ". The run keeps it.");
    }
  }
}
