package io.agentworkbench.engine.internal.workspace;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Sets;
import io.agentworkbench.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What counts as a write although it is no part of the tree's digest, as fingerprints by path.
 *
 * @param watched git's own state, unusual permissions and unreadable files
 * @param ignored ignored files, which may be created freely but not changed or removed
 * @param missing what of the user's work is no longer there
 */
record Guards(
    Map<String, String> watched,
    Map<String, String> ignored,
    @JsonProperty(defaultValue = "{}") Map<String, Loss> missing) {
  static Guards of(Origin origin, Tracker.Scan scan, Map<String, Loss> missing) throws IOException {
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
    return new Guards(watched, scan.ignored(), missing);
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

  /** The ignored files that have been made since or, if asked for, written anew. */
  Stream<String> madeSince(Guards before, boolean rewritten) {
    return ignored.keySet().stream()
        .filter(
            path ->
                !before.ignored.containsKey(path)
                    || (rewritten && !Objects.equals(before.ignored.get(path), ignored.get(path))));
  }

  List<String> missingSince(Guards before, Loss loss) {
    return missing.keySet().stream()
        .filter(name -> missing.get(name) == loss && !before.missing.containsKey(name))
        .sorted()
        .toList();
  }

  /** Leaves out the ignored files that nobody would miss, among them the run's {@code own}. */
  Stream<String> writtenSince(Guards before, Set<String> own) {
    return Stream.concat(
        Sets.union(before.watched.keySet(), watched.keySet()).stream()
            .filter(path -> !GitSettings.same(before.watched.get(path), watched.get(path))),
        before.ignored.keySet().stream()
            .filter(path -> !own.contains(path) && !ByProducts.isFile(path))
            .filter(path -> !Objects.equals(before.ignored.get(path), ignored.get(path))));
  }
}
