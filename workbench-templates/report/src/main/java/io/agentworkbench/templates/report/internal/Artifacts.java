package io.agentworkbench.templates.report.internal;

import static io.agentworkbench.templates.report.internal.Html.tag;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.Artifact;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The run's files: Markdown rendered, pictures embedded, and any other text as it stands. */
final class Artifacts {
  private static final int MOST_READ = 1_000;
  private static final long LARGEST = 4L << 20;
  private static final long LARGEST_MARKDOWN = 512L << 10;
  private static final long ROOM = 16L << 20;

  /** As the source of an image, even SVG runs no script and loads nothing. */
  private static final Map<String, String> PICTURES =
      Map.of(
          "png", "png", "jpg", "jpeg", "jpeg", "jpeg", "gif", "gif", "webp", "webp", "svg",
          "svg+xml");

  /** The anchor of each artifact, by its path. */
  final Map<String, String> ids = new HashMap<>();

  private final PageData subject;
  private final History history;
  private final Values values;
  private int read;
  private long room = ROOM;

  Artifacts(PageData subject, History history, Values values) {
    this.subject = subject;
    this.history = history;
    this.values = values;
    List<Artifact> all = subject.run().artifacts();
    for (int i = 0; i < all.size(); i++) {
      ids.putIfAbsent(all.get(i).path(), id(i));
    }
  }

  Optional<Html> section() {
    List<Html> entries = new ArrayList<>();
    List<Artifact> all = subject.run().artifacts();
    for (Artifact artifact : all) {
      Html summary =
          tag(
              "summary",
              Html.path(artifact.path()),
              tag("small", PlainText.count(artifact.size(), "byte")));
      Html origin =
          tag("p.quiet", "From the step ", history.mention(artifact.step()))
              .add(artifact.inWorkspace() ? ", in the workspace" : "")
              .add(" · SHA-256 ", tag("code", artifact.digest()));
      String id = id(entries.size());
      Html fold = tag("details.fold", summary, origin).with("id", id);
      entries.add(
          subject
              .live()
              .map(live -> live.lazy(fold, id, () -> content(artifact, summary)))
              .orElseGet(() -> fold.add(content(artifact, summary)).flag("open", all.size() == 1)));
    }
    return Lists.section("artifacts", "Artifacts", entries);
  }

  static boolean isPicture(Artifact artifact) {
    return PICTURES.containsKey(extension(artifact.path()));
  }

  static boolean isMarkdown(String path) {
    return extension(path).matches("md|markdown");
  }

  private static String extension(String path) {
    return path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
  }

  private static String id(int index) {
    return "artifact-" + (index + 1);
  }

  /** What a reader should know before opening it is added to {@code summary}. */
  Html content(Artifact artifact, Html summary) {
    if (subject.artifacts().isEmpty()) {
      return tag("p.quiet", "Its content is not in this page.");
    }
    if (artifact.size() > LARGEST) {
      return tag("p.quiet", "It is too large for this page.");
    }
    if (read++ >= MOST_READ || artifact.size() > room) {
      return tag("p.quiet", "This page has no room for the content of further artifacts.");
    }
    byte[] bytes;
    try {
      bytes = subject.artifacts().get().apply(artifact.path());
    } catch (WorkbenchException e) {
      summary.add(Html.pill(Tone.BAD, "cannot be read"));
      return tag("p", String.valueOf(e.getMessage()));
    }
    if (!Hashing.sha256().hashBytes(bytes).toString().equals(artifact.digest())) {
      summary.add(Html.pill(Tone.WARN, "changed since the run wrote it"));
    }
    if (bytes.length > LARGEST) {
      return tag("p.quiet", "It is too large for this page.");
    }
    room -= bytes.length;
    return show(artifact.path(), bytes);
  }

  private Html show(String path, byte[] bytes) {
    String picture = PICTURES.get(extension(path));
    if (picture != null) {
      String data = Base64.getEncoder().encodeToString(bytes);
      return tag("img").with("alt", path).with("src", "data:image/" + picture + ";base64," + data);
    }
    String text = new String(bytes, UTF_8).replaceFirst("^\uFEFF", "");
    if (text.indexOf(0) >= 0) {
      return tag("p.quiet", "It is not text.");
    }
    if (isMarkdown(path) && bytes.length <= LARGEST_MARKDOWN) {
      return tag("div.document", Markdown.render(text, path, ids));
    }
    return values.text(text);
  }
}
