package io.agentworkbench.cli.internal.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.service.AutoService;
import io.agentworkbench.Shape;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.Validation;
import io.agentworkbench.cli.internal.Workflows;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.PlainText;
import java.util.StringJoiner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Loads a workflow or a task list and says what is wrong with it. */
@AutoService(Subcommand.class)
@Command(name = "validate", description = "Check a workflow or a task list without running it.")
public final class ValidateCommand
    implements Subcommand.ReadOnly, Subcommand.WithUnlistedRunOptions {
  @Parameters(paramLabel = "FILE", description = "A file, or a workflow's name.")
  String file = "";

  @Override
  public int run(Setup setup) {
    Validation found = Workflows.validate(file, setup);
    boolean valid = found.problems().isEmpty();
    ObjectNode json = Json.object().put("valid", valid);
    json.set("problems", Shape.toJson(found.problems()));
    json.set("notes", Shape.toJson(found.notes()));
    json.putArray("steps");
    json.setAll(found.json());

    StringJoiner text = new StringJoiner("\n");
    text.add(
        file
            + (valid
                ? " is valid."
                : " has " + PlainText.count(found.problems().size(), "problem") + ":"));
    found.problems().forEach(problem -> text.add(Text.indent(problem, 2)));
    if (valid && !found.outline().isEmpty()) {
      text.add(found.outline());
    }
    found.notes().forEach(note -> text.add("Note: " + note));
    setup.print(json, text.toString());
    return valid ? Exit.OK : Exit.USAGE;
  }
}
