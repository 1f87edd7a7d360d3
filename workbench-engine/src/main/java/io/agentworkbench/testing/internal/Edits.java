package io.agentworkbench.testing.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.internal.workspace.GitWorkspace;
import io.agentworkbench.run.Artifact;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.spi.RunStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Finds what the agents and commands of a stored run wrote, which its journal has only as digests.
 */
public final class Edits {
  private Edits() {}

  /** By call, and then by path. */
  public static Map<String, Map<String, Edit>> byCall(RunStore store, List<RunEvent> events) {
    String runId = events.getFirst().runId();

    Map<String, Map<String, Edit>> edits = new TreeMap<>();
    Map<String, String> treesBefore = new HashMap<>();
    Map<String, String> latestOfStep = new HashMap<>();
    try (Workbench reader = Workbench.builder().store(store).build()) {
      for (RunEvent entry : events) {
        switch (entry.event()) {
          case Event.CallStarted call when RecordedCalls.replays(call) -> {
            latestOfStep.put(call.step(), call.call());
            // What an interrupted delivery wrote belongs to the one that follows it.
            if (!call.repeat()) {
              edits.remove(call.call());
              call.watch().ifPresent(watch -> treesBefore.put(call.call(), watch.tree()));
            }
          }
          case Event.CallFinished call
              when call.tree().isPresent() && treesBefore.containsKey(call.call()) -> {
            String before = requireNonNull(treesBefore.get(call.call()));
            if (!before.equals(call.tree().get())) {
              edits
                  .computeIfAbsent(call.call(), unused -> new TreeMap<>())
                  .putAll(
                      between(
                          GitWorkspace.reopen(store.folder(runId)).orElseThrow(),
                          before,
                          call.tree().get()));
            }
          }
          // A promised file may lie where the digests do not reach.
          case Event.ArtifactSaved saved when latestOfStep.containsKey(saved.artifact().step()) ->
              content(reader, runId, saved.artifact())
                  .ifPresent(
                      bytes ->
                          edits
                              .computeIfAbsent(
                                  requireNonNull(latestOfStep.get(saved.artifact().step())),
                                  unused -> new TreeMap<>())
                              .put(saved.artifact().path(), Edit.writing(bytes, false)));
          default -> {}
        }
      }
    } catch (IOException e) {
      throw new WorkbenchException(
          "The files that run '" + runId + "' wrote cannot be read: " + e, e);
    }
    return edits;
  }

  private static Map<String, Edit> between(GitWorkspace workspace, String before, String after)
      throws IOException {
    Path folder = Files.createTempDirectory("workbench-recording-");
    try {
      Map<String, Edit> edits = new HashMap<>();
      for (Map.Entry<String, Path> copy :
          workspace.copyDifferences(before, after, folder).entrySet()) {
        Path file = copy.getValue();
        if (!Files.isSymbolicLink(file)) {
          edits.put(
              copy.getKey(),
              Files.isRegularFile(file)
                  ? Edit.writing(Files.readAllBytes(file), Files.isExecutable(file))
                  : Edit.DELETION);
        }
      }
      return edits;
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  /** An artifact's bytes; empty if a later step has removed the file. */
  static Optional<byte[]> content(Workbench workbench, String runId, Artifact artifact) {
    try {
      return Optional.of(workbench.artifact(runId, artifact.path()));
    } catch (WorkbenchException gone) {
      return Optional.empty();
    }
  }
}
