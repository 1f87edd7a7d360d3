package io.agentworkbench.templates.playbooks.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/** Short names for texts, to notice a change by. They are no protection against forgery. */
public final class Digests {
  private Digests() {}

  /** A digest of a text's words, which line ends and wrapping do not change. */
  public static String of(String text) {
    byte[] words = text.replaceAll("[\\s\\uFEFF]+", " ").strip().getBytes(UTF_8);
    return UUID.nameUUIDFromBytes(words).toString().replace("-", "").substring(0, 12);
  }
}
