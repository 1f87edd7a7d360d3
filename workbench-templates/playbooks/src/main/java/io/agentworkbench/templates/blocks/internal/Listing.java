package io.agentworkbench.templates.blocks.internal;

import java.util.List;

/** Names things in one line that stays short. */
public final class Listing {
  private static final int MOST = 10;

  private Listing() {}

  public static String of(List<String> names) {
    return String.join(", ", names.subList(0, Math.min(names.size(), MOST)))
        + (names.size() > MOST ? " and " + (names.size() - MOST) + " more" : "");
  }
}
