package io.agentworkbench.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.internal.interpreter.ArtifactPaths;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.testing.internal.Edit;
import io.agentworkbench.testing.internal.Edits;
import io.agentworkbench.testing.internal.RecordedCalls;
import io.agentworkbench.testing.internal.Replay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A real run kept as a fixture for {@link Scenario#replaying}. It holds the input, prompts, answers
 * and written files in plain text, so read it before you commit it. Immutable.
 *
 * <pre>{@code
 * Recording.of(store, runId).save(Path.of("src/test/resources/ship.jsonl"));
 * Scenario.replaying(ship, Recording.load(Path.of("src/test/resources/ship.jsonl"))).run();
 * }</pre>
 *
 * <p>Links, ignored files and edits by hand are not recorded, nor are the programs that an action
 * starts: script those, or let them run for real. Of a resumed run it keeps the last result of each
 * call. One that got its extra attempt only by being resumed does not replay.
 */
public final class Recording {
  private static final String FORMAT = "workbench-recording";
  private static final int VERSION = 1;

  private static final Set<Class<?>> UNUSED =
      Set.of(Event.Activity.class, Event.StepStarted.class, Event.StepFinished.class);

  private record Header(
      String format, int version, String run, Map<String, Map<String, Edit>> files) {}

  private final List<RunEvent> events;
  private final Map<String, Map<String, Edit>> files;
  private final List<Pattern> ignored;
  private final RecordedCalls tape;

  private Recording(
      List<RunEvent> events, Map<String, Map<String, Edit>> files, List<Pattern> ignored) {
    this.events = events;
    this.files = files;
    this.ignored = ignored;
    tape = new RecordedCalls(events);
  }

  /**
   * Takes a run's journal, and the files that its agents and commands wrote. The run's workspace
   * must still exist.
   *
   * @throws WorkbenchException unless the run has ended or waits; a cancelled one cannot be
   *     replayed
   */
  public static Recording of(RunStore store, String runId) {
    List<RunEvent> events =
        store.read(runId, 0).stream()
            .filter(entry -> !UNUSED.contains(entry.event().getClass()))
            .toList();
    if (events.isEmpty() || !new RecordedCalls(events).finished()) {
      throw new WorkbenchException(
          "Run '"
              + runId
              + "' is running, suspended or cancelled. Let it end, or come to a question, before you record it.");
    }
    return new Recording(events, Edits.byCall(store, events), List.of());
  }

  /**
   * Reads what {@link #save} wrote.
   *
   * @throws WorkbenchException naming the file and line if it is missing or damaged
   */
  public static Recording load(Path file) {
    int number = 0;
    try {
      Header header = null;
      List<RunEvent> events = new ArrayList<>();
      for (String line : Files.readAllLines(file)) {
        number++;
        if (line.isBlank()) {
          continue;
        }
        if (header == null) {
          header = header(Json.parse(line.replaceFirst("^\uFEFF", "")));
        } else {
          events.add(RunEvent.fromJson(header.run, Json.parse(line)));
        }
      }
      Recording recording =
          new Recording(List.copyOf(events), header == null ? Map.of() : header.files, List.of());
      if (!recording.tape.finished()) {
        throw new IllegalArgumentException("it ends before its run does");
      }
      recording.files.values().forEach(edits -> edits.keySet().forEach(ArtifactPaths::normalize));
      return recording;
    } catch (IOException e) {
      throw new WorkbenchException(
          "The recording " + file.toAbsolutePath() + " cannot be read as UTF-8 text: " + e, e);
    } catch (IllegalArgumentException e) {
      throw new WorkbenchException(
          "The recording "
              + file
              + " is unusable at line "
              + Math.max(number, 1)
              + ": "
              + e.getMessage()
              + ". Record the run again with Recording.of(...).save(...).",
          e);
    }
  }

  private static Header header(JsonNode json) {
    if (!json.path("format").asText().equals(FORMAT)
        || !json.path("run").isTextual()
        || !json.path("files").isObject()) {
      throw new IllegalArgumentException("it is not a recording");
    }
    if (json.path("version").asInt() != VERSION) {
      throw new IllegalArgumentException(
          "its format is version " + json.path("version") + ", and this release reads " + VERSION);
    }
    return Shape.of(Header.class).fromJson(json);
  }

  /** Writes it as JSON Lines: a header, and then the journal's events. It replaces the file. */
  public void save(Path file) {
    String text =
        Stream.concat(
                Stream.of(Shape.toJson(new Header(FORMAT, VERSION, tape.runId(), files))),
                events.stream().map(RunEvent::toJson))
            .map(json -> json + "\n")
            .collect(joining());
    try {
      Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
      Files.write(file, text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new WorkbenchException("The recording " + file + " cannot be written: " + e, e);
    }
  }

  /**
   * A recording whose replay overlooks whatever this regular expression matches, such as a date.
   * The workspace's own path is always overlooked. It is not saved with the file.
   */
  public Recording ignoring(String regex) {
    return new Recording(
        events, files, Stream.concat(ignored.stream(), Stream.of(Pattern.compile(regex))).toList());
  }

  <I> I inputFor(Workflow<I, ?> workflow) {
    if (!tape.start().workflow().equals(workflow.name())) {
      throw new IllegalArgumentException(
          "The recording is of the workflow '"
              + tape.start().workflow()
              + "', not '"
              + workflow.name()
              + "'. Replay it with that one.");
    }
    return workflow.input().fromJson(tape.start().input());
  }

  Replay replay() {
    return new Replay(tape, files, ignored);
  }
}
