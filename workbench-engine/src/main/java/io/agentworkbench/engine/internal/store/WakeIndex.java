package io.agentworkbench.engine.internal.store;

import com.google.common.collect.Comparators;
import io.agentworkbench.internal.text.StoreRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The wake times of a store's runs, each the name of an empty file. One listing reads them all, and
 * two processes that write at once cannot remove each other's.
 */
record WakeIndex(Path folder) {
  private static final Pattern NAME = Pattern.compile("([0-9]{1,18})_(.+)");

  void set(String runId, Optional<Instant> time) throws IOException {
    List<String> earlier =
        Disk.list(folder).stream()
            .filter(name -> name.substring(name.indexOf('_') + 1).equals(runId))
            .toList();
    Optional<String> name = time.map(due -> due.toEpochMilli() + "_" + runId);
    if (name.isPresent()) {
      Disk.touch(Disk.makeFolder(folder).resolve(name.get()));
      Disk.syncFolder(folder);
    }
    // One that comes back after a power cut only has its run looked at.
    for (String old : earlier) {
      if (!name.equals(Optional.of(old))) {
        Files.deleteIfExists(folder.resolve(old));
      }
    }
  }

  Map<String, Instant> upTo(Instant latest) throws IOException {
    Map<String, Instant> times = new HashMap<>();
    for (String name : Disk.list(folder)) {
      Matcher parts = NAME.matcher(name);
      if (parts.matches() && StoreRules.isRunId(parts.group(2))) {
        Instant time = Instant.ofEpochMilli(Long.parseLong(parts.group(1)));
        if (!time.isAfter(latest)) {
          times.merge(parts.group(2), time, Comparators::min);
        }
      }
    }
    return times;
  }
}
