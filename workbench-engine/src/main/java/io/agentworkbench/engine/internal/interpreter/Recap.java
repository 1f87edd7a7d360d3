package io.agentworkbench.engine.internal.interpreter;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An earlier request, for an agent that has no session to remember it by. What the present request
 * says again is left out, or each round would send all the rounds before it once more.
 */
final class Recap {
  static final String REQUEST = "earlier request";

  /** Each piece is a block, as {@link Prompts} fences it, or else a paragraph. */
  private static final Pattern PIECE =
      Pattern.compile(
          "(?s)\\G\\n*(?:<((?:data|skill)(?:-\\d+)?) label=\"([^\\n]*)\">\\n(.*?)\\n</\\1>|.+?)(?=\\n\\n|\\z)");

  /** A shorter paragraph, such as a heading or a brace, belongs to what stands around it. */
  private static final int SHORTEST_PARAGRAPH = 40;

  private record Piece(String text, @Nullable String label, String content) {}

  private final Set<String> said = new HashSet<>();
  private final Map<String, Set<String>> linesByLabel = new HashMap<>();

  /** Takes the parts of the present request. */
  Recap(List<String> present) {
    for (Piece piece : pieces(String.join("\n\n", present))) {
      said.add(piece.text);
      if (piece.label != null) {
        linesByLabel.put(piece.label, piece.content.lines().collect(Collectors.toSet()));
      }
    }
  }

  String of(String request) {
    return pieces(request).stream()
        .map(this::unsaid)
        .filter(text -> !text.isEmpty())
        .collect(Collectors.joining("\n\n"));
  }

  private String unsaid(Piece piece) {
    if (REQUEST.equals(piece.label)) {
      String rest = of(piece.content);
      return rest.isEmpty() ? "" : Prompts.block("data", REQUEST, rest);
    }
    if (piece.label == null) {
      return piece.text.length() < SHORTEST_PARAGRAPH || said.add(piece.text) ? piece.text : "";
    }
    return said.add(piece.text) ? outdated(piece, piece.label) : "";
  }

  /**
   * A block of which the present request holds a later version keeps only the lines that are gone.
   */
  private String outdated(Piece piece, String label) {
    Set<String> now = linesByLabel.getOrDefault(label, Set.of());
    String gone =
        piece.content.lines().filter(line -> !now.contains(line)).collect(Collectors.joining("\n"));
    if (gone.length() * 4L > piece.content.length() || now.isEmpty()) {
      return piece.text;
    }
    return gone.isEmpty()
        ? ""
        : Prompts.block("data", "lines that are no longer in " + label, gone);
  }

  private static List<Piece> pieces(String text) {
    return PIECE
        .matcher(text)
        .results()
        .map(
            match ->
                new Piece(
                    match.group().replaceFirst("^\\n+", ""),
                    match.group(2),
                    Objects.requireNonNullElse(match.group(3), "")))
        .toList();
  }
}
