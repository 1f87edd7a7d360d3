package io.agentworkbench.spi;

import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;

/** Wake times as posts, for a store that has no index of its own. */
final class WakePosts {
  private static final String PREFIX = "wake-";

  private WakePosts() {}

  static String key(Instant time) {
    return PREFIX + time.toEpochMilli();
  }

  static Map<String, Instant> among(Map<String, String> posts) {
    return posts.keySet().stream()
        .filter(key -> key.startsWith(PREFIX))
        .collect(
            Collectors.toMap(
                key -> key,
                key -> Instant.ofEpochMilli(Long.parseLong(key.substring(PREFIX.length())))));
  }
}
