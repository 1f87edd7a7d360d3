package io.agentworkbench.engine.internal.workspace;

import com.google.common.collect.Sets;
import io.agentworkbench.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What counts as a write although it is no part of the tree's digest, as fingerprints by path.
 *
 * @param watched git's own state, unusual permissions and unreadable files
 * @param ignored ignored files, which may be created freely but not changed or removed
 */
record Guards(Map<String, String> watched, Map<String, String> ignored) {
  static Guards of(Origin origin, Tracker.Scan scan) throws IOException {
    Map<String, String> watched = new HashMap<>(scan.guarded());
    scan.permissions()
        .forEach(
            (path, bits) -> {
              // Under a umask of 002 this would otherwise list every file.
              if (bits != 0664 && bits != 0775) {
                watched.put(path, Integer.toOctalString(bits));
              }
            });
    Optional<Repository> repository = origin.repository();
    if (repository.isEmpty()) {
      repository = Repository.at(origin.folder());
    }
    if (repository.isPresent()) {
      watched.put(origin.inside() + ".git/HEAD", repository.get().head().toString());
      repository.get().addSettings(origin.inside(), origin.hooks(), watched);
    }
    return new Guards(watched, scan.ignored());
  }

  /** Stores these guards, and returns the name to load them by. */
  String save(Path folder) throws IOException {
    byte[] json = Json.MAPPER.writeValueAsBytes(this);
    String name = Disk.hash(json);
    if (!Files.exists(folder.resolve(name))) {
      Disk.write(folder.resolve(name), json);
    }
    return name;
  }

  static Guards load(Path folder, String name) throws IOException {
    return Disk.readJson(folder.resolve(name), Guards.class);
  }

  Stream<String> writtenSince(Guards before) {
    return Stream.concat(
        Sets.union(before.watched.keySet(), watched.keySet()).stream()
            .filter(path -> !GitSettings.same(before.watched.get(path), watched.get(path))),
        before.ignored.keySet().stream()
            .filter(path -> !Objects.equals(before.ignored.get(path), ignored.get(path))));
  }
}
