package io.agentworkbench.templates.definitions.internal.scripts;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Action;
import io.agentworkbench.Body;
import io.agentworkbench.Ref;
import io.agentworkbench.ScriptCall;
import io.agentworkbench.ScriptContext;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;

/** A script that a workflow names by its file. */
public final class ScriptFile {
  private final Supplier<Path> location;
  private final String name;
  private final Program loaded;

  private ScriptFile(Supplier<Path> location, String name) {
    this.location = location;
    this.name = name;
    this.loaded = Program.read(location.get());
  }

  /**
   * Reads the script.
   *
   * @param location gives its path, and is asked again at each launch, as a link may have changed
   * @throws WorkbenchException if it cannot be read or run
   */
  public static ScriptFile at(Supplier<Path> location, String name) {
    return new ScriptFile(location, name);
  }

  String name() {
    return name;
  }

  /**
   * Copies the file into the journal, from where a restarted script gets the same text. A file that
   * has changed since it was loaded may be an agent's work, so a person has to confirm that.
   */
  Program launch(ScriptContext context) {
    Action<String, JsonNode> copy =
        Action.of("copy-script", Shape.of(String.class), Shape.json(), (file, unused) -> copy());
    JsonNode copied =
        await(context, "copy", flow -> flow.task("copy", copy, Ref.of(name)).repeatable());
    Program program = Program.fromJson(copied.path("program"));
    if (copied.path("changed").asBoolean()) {
      String question = name + " has changed since the workflow was loaded. Run this text?";
      await(
          context,
          "confirm",
          flow -> ProcessScript.confirm(flow, "confirm", question, Ref.of(program)));
    }
    return program;
  }

  private JsonNode copy() {
    Program now = Program.read(location.get());
    return Shape.toJson(Map.of("program", now.json(), "changed", !now.equals(loaded)));
  }

  private static <T> T await(ScriptContext context, String label, Body<T> body) {
    ScriptCall<T> call = context.start(label, label, body);
    context.next();
    return call.outcome()
        .value()
        .orElseThrow(() -> new WorkbenchException(Callbacks.why(call.outcome())));
  }
}
