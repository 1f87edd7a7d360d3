package io.agentworkbench.cli.internal.develop;

import static java.util.Objects.requireNonNull;

import com.google.auto.service.AutoService;
import io.agentworkbench.cli.internal.Runner;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.Workflows;
import io.agentworkbench.cli.internal.serve.ServeCommand;
import io.agentworkbench.engine.RunOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs {@code develop} on a sample repository that it makes for the purpose. */
@AutoService(Subcommand.class)
@Command(
    name = "demo",
    description = {
      "Watch the development workflow on a sample repository; no key is needed.",
      "Its agents are scripted unless you name a --runtime. The repository is made in a new folder below --dir, or a temporary one."
    })
public final class DemoCommand implements Subcommand.WithUnlistedRunOptions {
  @Spec @Nullable CommandSpec spec;

  @Option(names = "--run-id", paramLabel = "ID", description = "A name for the run.")
  @Nullable String runId;

  @Option(
      names = "--serve",
      description = "Watch and answer it in a browser. Its runs get a store of their own.")
  boolean serve;

  @Override
  public int run(Setup setup) throws IOException, InterruptedException {
    var given = requireNonNull(spec).commandLine().getParseResult();
    boolean scripted = !given.hasMatchedOption("--runtime") && !given.hasMatchedOption("--exec");
    Path parent = setup.givenDir().orElse(Path.of(System.getProperty("java.io.tmpdir")));
    Path repository =
        Files.createTempDirectory(Files.createDirectories(parent), "workbench-demo-").toRealPath();
    if (serve) {
      Setup apart = setup.withDefaultState(repository.resolve("state"));
      RunOptions usual = RunOptions.defaults();
      return ServeCommand.serve(
          apart,
          new DemoHost(apart, repository, scripted, runId == null ? usual : usual.withId(runId)));
    }
    SampleRepository.create(repository, scripted);
    Setup inSample = setup.withDir(repository);
    return Runner.run(
        inSample,
        new Workflows.Found(DemoLaunch.REFERENCE, new DemoLaunch(inSample, scripted, false)));
  }
}
