package io.agentworkbench.cli.internal.install;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.files.AtomicFiles;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.internal.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** One of Claude Code's settings files. */
final class ClaudeSettings {
  /** Above the time that the checks and two calls of the reviewer get by default. */
  private static final int TIMEOUT_SECONDS = 100 * 60;

  private ClaudeSettings() {}

  /** Adds the hook beside all that the file holds, unless it has it already. */
  static boolean addStopHook(Path file, String command) throws IOException {
    boolean exists = Files.exists(file);
    JsonNode settings = exists ? read(file) : Json.object();
    JsonNode hooks = settings.path("hooks");
    JsonNode stop = hooks.path("Stop");
    if (!settings.isObject()
        || !(hooks.isObject() || hooks.isMissingNode())
        || !(stop.isArray() || stop.isMissingNode())) {
      throw new WorkbenchException(
          file + " is left alone: it must be an object, in which hooks.Stop is a list. Mend it.");
    }
    if (stop.findValuesAsText("command").stream()
        .anyMatch(other -> other.matches("(?s).*workbench.* hook stop\\b.*"))) {
      return false;
    }
    settings
        .withObjectProperty("hooks")
        .withArrayProperty("Stop")
        .addObject()
        .putArray("hooks")
        .addObject()
        .put("type", "command")
        // If the program cannot even start, that must not read as exit code 2, "keep working".
        .put("command", command + " || exit 1")
        .put("timeout", TIMEOUT_SECONDS);

    Path target = ConfinedPaths.real(file);
    MoreFiles.createParentDirectories(target);
    AtomicFiles.write(target, Json.text(settings) + "\n");
    return true;
  }

  private static JsonNode read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return Files.size(file) == 0 ? Json.object() : Json.read(in);
    } catch (JsonProcessingException e) {
      throw new WorkbenchException(
          file + " is left alone, as it is not valid JSON: " + e.getOriginalMessage(), e);
    }
  }
}
