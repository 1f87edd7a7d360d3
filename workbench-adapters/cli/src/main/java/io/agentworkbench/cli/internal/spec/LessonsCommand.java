package io.agentworkbench.cli.internal.spec;

import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.templates.playbooks.Lessons;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Lists and retires a project's lessons. */
@AutoService(Subcommand.class)
@Command(name = "lessons", description = "List the project's lessons, or retire one.")
public final class LessonsCommand implements Subcommand {
  @Option(
      names = "--retire",
      paramLabel = "ID",
      description = "Take this lesson out of the index. Its file stays.")
  @Nullable String retire;

  @Option(names = "--reason", paramLabel = "TEXT", description = "Why it is retired.")
  String reason = "no longer true";

  @Override
  public int run(Setup setup) throws IOException {
    Lessons lessons = Lessons.of(setup.dir());
    if (retire != null && !lessons.retire(retire, reason)) {
      throw new WorkbenchException(
          "The index has no lesson '" + retire + "'. Run 'lessons' to see the ids.");
    }
    List<Lessons.Entry> index = lessons.index();
    String all =
        index.stream()
            .map(entry -> entry.id() + "\n  " + entry.summary() + " " + entry.tags())
            .collect(joining("\n"));
    setup.print(
        Json.object().set("lessons", Shape.toJson(index)),
        retire != null
            ? "Retired " + retire + "."
            : index.isEmpty() ? "There are no lessons." : all);
    return Exit.OK;
  }

  @Override
  public boolean openToRuns(Setup setup) {
    return retire == null;
  }
}
