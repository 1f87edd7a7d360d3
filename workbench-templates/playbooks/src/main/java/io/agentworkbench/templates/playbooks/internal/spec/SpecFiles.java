package io.agentworkbench.templates.playbooks.internal.spec;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.agentworkbench.ActionContext;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.files.AtomicFiles;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import io.agentworkbench.templates.internal.markdown.Prose;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.playbooks.internal.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The documents as they are on disk, where people may edit them at any time. Each derived one ends
 * with a comment that holds the digest of its sources, so any later run can tell that it is stale.
 *
 * @param texts by path; a missing file has no entry
 */
public record SpecFiles(Map<String, String> texts) {
  private static final Pattern STAMP = Pattern.compile("(?m)^<!-- derived from: (\\w+) -->\\h*$");
  private static final Pattern FEATURE = Pattern.compile("(?i)\\h{0,3}##\\h*feature\\h*[:：](.*)");
  private static final Pattern SECTION = Pattern.compile("\\h{0,3}##?\\h.*");
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}_-]{0,59}");

  /** A new text, and the one that its author saw. */
  record Revision(String path, String seen, String text) {}

  /** With LF line ends and no stamp; empty if the file is missing. */
  String text(SpecDocument paper) {
    return unstamped(texts.getOrDefault(paper.path(), ""));
  }

  SpecFiles with(SpecDocument paper, String text) {
    Map<String, String> changed = new HashMap<>(texts);
    changed.put(paper.path(), text);
    return new SpecFiles(changed);
  }

  /** The plan's "## Feature: name" sections by name, in order. */
  Map<String, String> features() {
    MarkdownLines lines = new MarkdownLines(text(SpecDocument.PLAN));
    Map<String, String> sections = new LinkedHashMap<>();
    Optional<String> name = Optional.empty();
    for (int at = 0; at < lines.size(); at++) {
      Matcher feature = FEATURE.matcher(lines.prose(at));
      if (feature.matches()) {
        name = Optional.of(Prose.plain(feature.group(1)));
      } else if (SECTION.matcher(lines.prose(at)).matches()) {
        name = Optional.empty();
      }
      String line = lines.raw(at) + "\n";
      name.ifPresent(it -> sections.merge(it, line, String::concat));
    }
    return sections;
  }

  static boolean canNameAFolder(String feature) {
    return NAME.matcher(feature).matches();
  }

  /**
   * Whether a feature's document is missing, or was derived from other texts than there are now.
   */
  boolean stale(SpecDocument paper) {
    return text(paper).isEmpty()
        || STAMP
            .matcher(texts.getOrDefault(paper.path(), ""))
            .results()
            .noneMatch(stamp -> stamp.group(1).equals(basis(paper)));
  }

  Revision revise(SpecDocument paper, String markdown) {
    String seen = texts.getOrDefault(paper.path(), "");
    String stamp =
        paper.equals(SpecDocument.PLAN) ? "" : "\n<!-- derived from: " + basis(paper) + " -->\n";
    String text = unstamped(markdown) + "\n" + stamp;
    return new Revision(
        paper.path(), seen, seen.contains("\r\n") ? text.replace("\n", "\r\n") : text);
  }

  private String basis(SpecDocument paper) {
    return Digests.of(
        paper.sources().isEmpty()
            ? features().getOrDefault(paper.feature(), "")
            : paper.sources().stream().map(this::text).collect(joining("\n")));
  }

  private static String unstamped(String text) {
    return STAMP.matcher(text.replace("\r\n", "\n")).replaceAll("").strip();
  }

  static SpecFiles read(ActionContext context) {
    Path root = context.workspace().root();
    Map<String, String> texts = new HashMap<>();
    Consumer<SpecDocument> read =
        paper -> onDisk(root, paper.path()).ifPresent(text -> texts.put(paper.path(), text));
    read.accept(SpecDocument.PLAN);
    new SpecFiles(texts)
        .features().keySet().stream()
            .filter(SpecFiles::canNameAFolder)
            .flatMap(feature -> SpecDocument.of(feature).stream())
            .forEach(read);
    return new SpecFiles(texts);
  }

  /**
   * Leaves a file alone that someone has edited meanwhile. What it replaces is kept in the run's
   * folder.
   */
  static boolean write(Revision revision, ActionContext context) throws IOException {
    Path root = context.workspace().root();
    Path file = root.resolve(revision.path());
    String now = onDisk(root, revision.path()).orElse("");
    if (!now.equals(revision.seen())) {
      // It may be this step's own text, from before a crash.
      return now.equals(revision.text());
    }
    if (Files.exists(file)) {
      Path copy =
          context
              .runFolder()
              .resolve("replaced")
              .resolve(revision.path() + "." + Digests.of(revision.seen()));
      Files.createDirectories(requireNonNull(copy.getParent()));
      Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING);
    }
    Files.createDirectories(requireNonNull(file.getParent()));
    AtomicFiles.write(file, revision.text());
    return true;
  }

  private static Optional<String> onDisk(Path root, String path) {
    Path file =
        ConfinedPaths.withoutLinks(root, path)
            .orElseThrow(
                () ->
                    new WorkbenchException(path + " is behind a symbolic link. Remove the link."));
    return Optional.of(file).filter(Files::exists).map(Yaml::text);
  }
}
