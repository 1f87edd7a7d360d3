package io.agentworkbench.templates.definitions.internal.plugins;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.templates.definitions.internal.yaml.Template;
import io.agentworkbench.templates.internal.yaml.Spelling;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A way of saying an intent, such as {@code write a brief about ${topic}}. It must be the whole
 * message, apart from case, spacing, character width and closing punctuation.
 *
 * @param weight how much of a match is the example's own words
 */
record IntentExample(String text, Pattern pattern, List<String> slots, int weight) {
  private static final int MAX_MESSAGE = 2_000;
  private static final String CLOSING = "[\\s.!?。！？．]";
  private static final String HAN = "[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}]";

  static IntentExample read(YamlNode node, Set<String> known) {
    if (node.text().orElse("").length() > MAX_MESSAGE) {
      node.problem("an example has " + MAX_MESSAGE + " characters at most. Shorten it.");
      node.throwIfProblems();
    }
    Template template = Template.of(node);
    List<String> slots = template.references();
    slots.stream()
        .filter(slot -> !known.contains(slot))
        .forEach(
            slot -> node.problem("there is no slot '" + slot + "'. " + Spelling.hint(slot, known)));
    List<String> words = new ArrayList<>(template.literals());
    words.set(0, words.getFirst().stripLeading());
    words.set(slots.size(), words.getLast().replaceFirst(CLOSING + "+$", ""));
    int weight = String.join("", words).replaceAll("\\s", "").length();
    if (weight == 0) {
      node.problem("the example has no words of its own, so it would match every message.");
    }
    if (Set.copyOf(slots).size() < slots.size()) {
      node.problem("the example names a slot twice. Name it once.");
    }
    StringBuilder regex = new StringBuilder(literal(words.getFirst()));
    for (int i = 1; i < words.size(); i++) {
      boolean last = i == slots.size();
      if (!last && words.get(i).isEmpty()) {
        node.problem("nothing says where one slot ends and the next starts. Put a word between.");
      }
      // Atomic, so that the time does not grow with the power of the number of slots.
      regex
          .append(last ? "(.+?)" : "(?>(.+?)")
          .append(literal(words.get(i)))
          .append(last ? "" : ")");
    }
    return new IntentExample(
        node.text().orElse(""),
        Pattern.compile(
            regex + CLOSING + "*+",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL | Pattern.UNICODE_CHARACTER_CLASS),
        slots,
        weight);
  }

  /** The text of each slot, as the message has it, if the message is this example. */
  Optional<Map<String, String>> match(String message) {
    Matcher matcher = pattern.matcher(Normalizer.normalize(message, Normalizer.Form.NFC).strip());
    if (message.length() > MAX_MESSAGE || !matcher.matches()) {
      return Optional.empty();
    }
    Map<String, String> found = new HashMap<>();
    for (int i = 0; i < slots.size(); i++) {
      found.put(slots.get(i), matcher.group(i + 1).strip());
    }
    return Optional.of(found);
  }

  private static String literal(String words) {
    return Normalizer.normalize(words, Normalizer.Form.NFC)
        .replaceAll("(?U)\\s+", " ")
        .replaceAll(" ?(" + HAN + ") ?", "$1")
        .codePoints()
        .mapToObj(IntentExample::character)
        .collect(joining());
  }

  private static String character(int c) {
    int narrow = c >= 0xFF01 && c <= 0xFF5E ? c - 0xFEE0 : c;
    if (narrow == ' ') {
      return "\\s++";
    }
    if (narrow > ' ' && narrow <= '~') {
      return "[\\x{%x}\\x{%x}]".formatted(narrow, narrow + 0xFEE0);
    }
    // Scripts that put no spaces between words may have them anywhere.
    return (Character.toString(c).matches(HAN) ? "\\s*+\\x{%x}\\s*+" : "\\x{%x}").formatted(c);
  }
}
