package io.agentworkbench.engine.internal.branches;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.engine.internal.interpreter.Submission;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.workspace.BranchHandover;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.workspace.ChangeDescription;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Words a change for git and for a forge. What agents and strangers wrote stays text there: it
 * links, mentions, closes and commands nothing.
 *
 * @param mask takes the secrets out of a text
 */
record ChangeText(Submission submission, UnaryOperator<String> mask) {
  private static final int TITLE = 72;
  private static final int SLUG = 40;

  /** Four sections of these stay within what a forge, and one argument of a program, can take. */
  private static final int SECTION = 6_000;

  /** It breaks a mention or a reference, and nobody sees it. */
  private static final String GAP = "\u200B";

  private static final Pattern CLOSING =
      Pattern.compile(
          "(?i)\\b((?:clos|fix|resolv|implement)[a-z]*)(:?\\s+(?:issues?\\s+)?)(?=[\\w./-]*#\\d|gh-\\d|https?://)");
  private static final Pattern SKIPPING =
      Pattern.compile(
          "(?i)\\[((?:skip|no)[ _-](?:ci|actions)|(?:ci|actions)[ _-]skip)]|^(skip-checks):",
          Pattern.MULTILINE);
  private static final Pattern TRAILER = Pattern.compile("(?im)^([a-z-]+-by):");

  String title() {
    ChangeDescription description = submission.description();
    return subject(
        Stream.of(description.title(), submission.goal(), description.summary())
            .filter(text -> !text.isBlank())
            .findFirst()
            .orElse(""));
  }

  /** The commits to make. {@code mark} keeps their branches' names apart from other runs'. */
  List<BranchHandover.Layer> layers(String mark, boolean stacked) {
    List<ChangeDescription.Part> parts = submission.description().parts();
    if (!stacked || parts.isEmpty()) {
      String evidence =
          submission.evidence().stream()
              .limit(1)
              .map(line -> "\n\nEvidence: " + line)
              .collect(joining());
      return List.of(layer(title(), submission.description().summary() + evidence, "", mark));
    }
    return parts.stream()
        .map(part -> layer(subject(part.title()), part.summary(), part.digest(), mark))
        .toList();
  }

  /** A line that a patch adds and that holds a secret, masked. */
  Optional<String> secretIn(String patch) {
    String added = patch.lines().filter(line -> line.startsWith("+")).collect(joining("\n"));
    Set<String> lines = added.lines().collect(Collectors.toSet());
    return mask.apply(added)
        .lines()
        .filter(line -> !lines.contains(line))
        .findFirst()
        .map(line -> Texts.clip(line, 200));
  }

  /** The text of a new pull request. */
  String body(String commit) {
    // The rest of such a goal is the issue, which the forge shows itself.
    String goal =
        submission.issue().isPresent()
            ? submission.goal().lines().findFirst().orElse("")
            : submission.goal();
    return section("Intent", markdown(goal + "\n\n" + submission.description().summary()))
        + submission.issue().map(number -> "Closes #" + number + "\n\n").orElse("")
        + findings(commit);
  }

  /** What a later commit adds to that text. */
  String amendment(String commit) {
    return "\n\n---\n\n"
        + section(
            "Amendment",
            markdown(
                submission.description().title() + "\n\n" + submission.description().summary()))
        + findings(commit);
  }

  private String findings(String commit) {
    List<String> risks =
        Stream.concat(submission.description().risks().stream(), submission.failures().stream())
            .distinct()
            .toList();
    return section(
            "Evidence",
            "For commit "
                + commit
                + ":\n\n"
                + list(submission.evidence(), "The workflow recorded no evidence."))
        + section("Open risks", list(risks, "None was recorded."));
  }

  private BranchHandover.Layer layer(String subject, String summary, String digest, String mark) {
    String slug =
        Normalizer.normalize(subject, Normalizer.Form.NFKD)
            .replaceAll("\\p{M}", "")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", " ")
            .strip();
    String name = slug.isEmpty() ? "change" : shortened(slug, SLUG).replace(' ', '-');
    return new BranchHandover.Layer(
        "workbench/" + name + "-" + mark,
        subject + "\n\n" + PlainText.head(plain(summary), SECTION, " ...") + "\n",
        digest);
  }

  private String subject(String text) {
    String line =
        plain(text)
            .lines()
            .map(it -> it.replaceFirst("^[#\\s]+", "").replaceAll("\\s+", " ").strip())
            .filter(it -> !it.isEmpty())
            .findFirst()
            .orElse("Change by Workbench");
    return line.length() <= TITLE ? line : shortened(line, TITLE - 3) + "...";
  }

  private static String shortened(String words, int most) {
    if (words.length() <= most) {
      return words;
    }
    int space = words.lastIndexOf(' ', most);
    return words.substring(0, space > most / 2 ? space : PlainText.boundary(words, most)).strip();
  }

  /** A forge acts on commit messages and titles too. */
  private String plain(String text) {
    String shown =
        PlainText.visible(mask.apply(text)).strip().replaceAll("(?<![\\w.])@(?=\\w)", "@" + GAP);
    shown = CLOSING.matcher(shown).replaceAll("$1$2(see) ");
    return SKIPPING.matcher(TRAILER.matcher(shown).replaceAll("$1")).replaceAll("$1$2");
  }

  private String markdown(String text) {
    return plain(text)
        .replaceAll("[\\\\`*_\\[\\]<>~|&$]", "\\\\$0")
        .replaceAll("(?m)^\\h*(?=[/#=]|--)", GAP);
  }

  private String list(List<String> items, String none) {
    return items.isEmpty()
        ? none
        : items.stream()
            .map(item -> "- " + markdown(item).replaceAll("\\s+", " "))
            .collect(joining("\n"));
  }

  private static String section(String heading, String text) {
    return "## " + heading + "\n\n" + PlainText.head(text, SECTION, " ...") + "\n\n";
  }
}
