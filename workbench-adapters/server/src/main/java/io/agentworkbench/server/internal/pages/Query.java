package io.agentworkbench.server.internal.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.run.Question;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** The part of an address after its question mark. All pages lie side by side, and differ in it. */
record Query(Map<String, String> values) {
  private static final int LONGEST = 16_000;

  static Query parse(String raw) {
    if (raw.length() > LONGEST) {
      throw new WorkbenchException("The address is longer than " + LONGEST + " characters.");
    }
    Map<String, String> values = new HashMap<>();
    try {
      for (String pair : Splitter.on('&').omitEmptyStrings().split(raw)) {
        String[] parts = pair.split("=", 2);
        values.put(parts[0], parts.length < 2 ? "" : URLDecoder.decode(parts[1], UTF_8));
      }
    } catch (IllegalArgumentException e) {
      throw new WorkbenchException("The address is damaged: a % lacks its two digits.", e);
    }
    return new Query(values);
  }

  /** Empty if it is not there. */
  String get(String name) {
    return values.getOrDefault(name, "");
  }

  Set<String> words(String name) {
    return Set.copyOf(Splitter.on(' ').omitEmptyStrings().splitToList(get(name)));
  }

  /** Whether an open page asks, to bring itself up to date. */
  boolean isRefresh() {
    return values.containsKey("since");
  }

  /** A relative address, from names and values in turn. Empty values are left out. */
  static String address(String page, String... pairs) {
    StringJoiner address = new StringJoiner("&", page + "?", "").setEmptyValue(page);
    for (int i = 0; i < pairs.length; i += 2) {
      if (!pairs[i + 1].isEmpty()) {
        address.add(pairs[i] + "=" + URLEncoder.encode(pairs[i + 1], UTF_8));
      }
    }
    return address.toString();
  }

  static String run(String id) {
    return address("run", "id", id);
  }

  static String review(Question question) {
    return address("review", "id", question.runId(), "question", question.id());
  }
}
