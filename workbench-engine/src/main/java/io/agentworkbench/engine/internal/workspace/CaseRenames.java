package io.agentworkbench.engine.internal.workspace;

import com.google.common.base.Splitter;
import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import io.agentworkbench.engine.internal.workspace.ObjectStore.Difference;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The renames that change only a path's case or Unicode form, as from {@code Button.js} to {@code
 * button.js}. On a disk that ignores those, as macOS's does, both names lead to one file.
 */
record CaseRenames(BiMap<String, String> newNames) {
  static CaseRenames among(List<Difference> differences) {
    Map<String, String> deleted = new HashMap<>();
    differences.stream()
        .filter(one -> one.kind() == FileChange.Kind.DELETED)
        .forEach(one -> deleted.put(folded(one.path()), one.path()));
    BiMap<String, String> newNames = HashBiMap.create();
    for (Difference difference : differences) {
      String old =
          difference.kind() == FileChange.Kind.ADDED
              ? deleted.get(folded(difference.path()))
              : null;
      if (old != null) {
        newNames.put(old, difference.path());
      }
    }
    return new CaseRenames(newNames);
  }

  Optional<String> newName(String path) {
    return Optional.ofNullable(newNames.get(path));
  }

  /**
   * Whether a file that is found at this path is really the one on the other side of its rename.
   */
  boolean findsOtherName(Path top, String path) throws IOException {
    String newName = newNames.get(path);
    return (newName != null ? isSpelled(top, newName) : newNames.containsValue(path))
        && !isSpelled(top, path);
  }

  /** Whether the folders on the way list the path exactly so. */
  private static boolean isSpelled(Path top, String path) throws IOException {
    Path folder = top;
    for (String name : Splitter.on('/').split(path)) {
      if (Disk.list(folder).stream()
          .noneMatch(entry -> Names.of(entry.getFileName()).equals(name))) {
        return false;
      }
      folder = Names.resolve(folder, name);
    }
    return true;
  }

  private static String folded(String path) {
    return Normalizer.normalize(path, Normalizer.Form.NFD).toLowerCase(Locale.ROOT);
  }
}
