package io.agentworkbench.templates.playbooks;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.WorkbenchException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A building block that fills a template, and asks a person for the facts that are missing, as
 * {@link Inversion} does. Code does the filling, so the rest of the text stays as it is. Immutable.
 */
public final class Generator {
  private static final Pattern BLANK =
      Pattern.compile("\\{\\{\\s*([^{}:\\s][^{}:]*?)\\s*(?::\\s*([^{}]*?)\\s*)?}}");

  private final String template;
  private final Inversion facts;

  private Generator(String template, Inversion facts) {
    this.template = template;
    this.facts = facts;
  }

  /** A template whose blanks are written {@code {{name}}} or {@code {{name: question}}}. */
  public static Generator of(String template) {
    Map<String, String> questions = new LinkedHashMap<>();
    BLANK
        .matcher(template)
        .results()
        .forEach(
            blank ->
                questions.merge(
                    blank.group(1),
                    Objects.requireNonNullElse(blank.group(2), ""),
                    (first, later) -> first.isEmpty() ? later : first));
    Inversion facts = null;
    for (Map.Entry<String, String> fact : questions.entrySet()) {
      String question =
          fact.getValue().isEmpty() ? "What is the " + fact.getKey() + "?" : fact.getValue();
      facts =
          facts == null
              ? Inversion.of(fact.getKey(), question)
              : facts.and(fact.getKey(), question);
    }
    if (facts == null) {
      throw new WorkbenchException("The template has nothing to fill. Write a blank as {{name}}.");
    }
    return new Generator(template, facts);
  }

  /** How often the person is asked before the run is blocked; 5 by default. */
  public Generator withMaxRounds(int rounds) {
    return new Generator(template, facts.withMaxRounds(rounds));
  }

  /** A folder whose {@code prompts/} replace the bundled files. */
  public Generator withTexts(Path folder) {
    return new Generator(template, facts.withTexts(folder));
  }

  /** The filled text. Values go in as they are, and are never read as blanks themselves. */
  public Ref<String> fill(Flow flow, String id, Ref<String> material) {
    return facts
        .interview(flow, id, material)
        .map(
            values ->
                BLANK
                    .matcher(template)
                    .replaceAll(
                        blank ->
                            Matcher.quoteReplacement(requireNonNull(values.get(blank.group(1))))));
  }
}
