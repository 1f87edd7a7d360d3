package io.agentworkbench.engine.internal.perform;

import io.agentworkbench.engine.internal.interpreter.ArtifactPaths;
import io.agentworkbench.engine.internal.interpreter.Performed;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.run.Artifact;
import io.agentworkbench.run.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The files that a call has promised, as they were before it. One left from earlier is not a
 * delivery.
 */
record PromisedFiles(Map<String, Optional<PromisedFiles.Version>> before) {
  static final PromisedFiles NONE = new PromisedFiles(Map.of());

  /** A file at one moment. */
  record Version(FileTime modified, String digest, long size) {}

  static PromisedFiles before(Delivery delivery) throws IOException {
    if (delivery.call.terms().produces().isEmpty()) {
      return NONE;
    }
    Map<String, Optional<Version>> before = new LinkedHashMap<>();
    for (String promised : delivery.call.terms().produces()) {
      String path = ArtifactPaths.normalize(promised);
      before.put(path, version(delivery.root(), path));
    }
    return new PromisedFiles(before);
  }

  /** Indexes what was delivered, and fails the call if anything was not. */
  Performed check(Delivery delivery, Performed result) throws IOException {
    if (result.ending() != Event.Ending.SETTLED || result.failure().isPresent()) {
      return result;
    }
    List<String> missing = new ArrayList<>();
    for (Map.Entry<String, Optional<Version>> promise : before.entrySet()) {
      String path = promise.getKey();
      Optional<Version> now = version(delivery.root(), path);
      if (now.isPresent()
          && (!now.equals(promise.getValue())
              || delivery.redelivery
              || delivery.scene.delivered(delivery.step(), path))) {
        delivery.scene.record(
            new Event.ArtifactSaved(
                new Artifact(path, delivery.step(), now.get().digest, now.get().size, true)));
      } else {
        missing.add(path);
      }
    }
    return missing.isEmpty() || delivery.call.terms().mayOmit()
        ? result
        : result.failedWith(ArtifactPaths.undelivered(delivery.step(), missing));
  }

  private static Optional<Version> version(Path root, String path) throws IOException {
    Path file = root.resolve(path);
    if (!Files.isRegularFile(file) || !ConfinedPaths.contains(root, Path.of(path))) {
      return Optional.empty();
    }
    return Optional.of(
        new Version(Files.getLastModifiedTime(file), ConfinedFiles.digest(file), Files.size(file)));
  }
}
