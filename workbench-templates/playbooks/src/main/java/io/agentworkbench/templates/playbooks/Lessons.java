package io.agentworkbench.templates.playbooks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.templates.internal.markdown.Prose;
import io.agentworkbench.templates.internal.text.Markup;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.playbooks.internal.Digests;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A project's lessons: one Markdown file each, and a line for each in {@code INDEX.md}. People may
 * edit both. Any number of threads and processes may read and write at once.
 *
 * <pre>{@code
 * Lessons lessons = Lessons.of(repo);
 * lessons.add(new Lesson("Dates are stored in UTC", List.of("date"), "Convert at the edges."));
 * List<Lessons.Entry> found = lessons.relevantTo("Show the due date");
 * }</pre>
 */
public final class Lessons {
  /** Where a project keeps them. */
  public static final String FOLDER = "memory";

  private static final String INDEX = "INDEX.md";
  private static final Pattern LINE =
      Pattern.compile(
          "[^\\[]*+\\[[^\\]]*+\\]\\((?:\\./)?([^/\\\\()]+)\\.md\\)[\\h:：|–—-]*+(.*?)(?:\\((?i:tags)[:：]([^()]*+)\\))?[\\h|]*",
          Pattern.DOTALL);

  /** A lock on a file is held by the whole process, so threads need one of their own. */
  private static final ReentrantLock THREADS = new ReentrantLock();

  /**
   * A line of the index.
   *
   * @param id the name of the lesson's file, without {@code .md}
   */
  public record Entry(String id, String summary, List<String> tags) {
    public Entry {
      tags = List.copyOf(tags);
    }
  }

  private final Path project;

  private Lessons(Path project) {
    this.project = project;
  }

  /** The lessons in a project's {@link #FOLDER}, which need not exist yet. */
  public static Lessons of(Path project) {
    return new Lessons(project);
  }

  /** The lessons in force, the oldest first. No lesson's own file is read. */
  public List<Entry> index() throws IOException {
    Path index = file(INDEX);
    if (!Files.exists(index)) {
      return List.of();
    }
    THREADS.lock();
    try (FileChannel channel = FileChannel.open(index)) {
      channel.lock(0, Long.MAX_VALUE, true);
      return text(channel).lines().flatMap(line -> entry(line).stream()).toList();
    } finally {
      THREADS.unlock();
    }
  }

  /** The entries with a tag that the text mentions: those with the most first, then the newest. */
  public List<Entry> relevantTo(String text) throws IOException {
    String words = text.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})", " ") + " " + text;
    Map<Entry, Long> hits = new LinkedHashMap<>();
    for (Entry entry : index().reversed()) {
      hits.put(entry, entry.tags().stream().filter(tag -> mentions(words, tag)).count());
    }
    return hits.entrySet().stream()
        .filter(hit -> hit.getValue() > 0)
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** A lesson's whole file; empty if someone has deleted it. */
  public Optional<String> read(String id) {
    return ConfinedPaths.existing(project, FOLDER + "/" + id + ".md").map(Yaml::text);
  }

  /**
   * Saves a lesson. Saving the same one again changes nothing.
   *
   * @return its id
   */
  public String add(Lesson lesson) throws IOException {
    String tags = String.join(", ", lesson.tags());
    String summary = Markup.text(lesson.summary());
    String text =
        "# %s\n\nTags: %s\n\n%s\n".formatted(summary, Markup.text(tags), lesson.text().strip());
    // Named by content, so that lessons from two branches never meet in one file.
    String hash = Digests.of(text).substring(0, 8);
    String id = (Prose.slug(lesson.summary()) + "-" + hash).replaceFirst("^-", "");
    Path file = file(id + ".md");
    edit(
        index -> {
          if (!Files.exists(file) || Files.size(file) == 0) {
            Files.writeString(
                file,
                text,
                StandardOpenOption.CREATE,
                StandardOpenOption.SYNC,
                StandardOpenOption.WRITE);
          }
          if (index.lines().anyMatch(line -> lists(line, id))) {
            return index;
          }
          String start = index.isEmpty() ? "# Lessons\n\n" : index.endsWith("\n") ? "" : "\n";
          String line =
              "%s- [%s](%s.md): %s (tags: %s)\n"
                  .formatted(start, id, id, summary, Markup.text(tags));
          return index + (index.contains("\r\n") ? line.replace("\n", "\r\n") : line);
        });
    return id;
  }

  /**
   * Takes a lesson out of the index. Its file stays, with the reason at its end.
   *
   * @return false if the index does not list it
   */
  public boolean retire(String id, String reason) throws IOException {
    if (index().stream().noneMatch(entry -> entry.id().equals(id))) {
      return false;
    }
    Path file = file(id + ".md");
    edit(
        index -> {
          String rest =
              Pattern.compile("(?<=\n)")
                  .splitAsStream(index)
                  .filter(line -> !lists(line.stripTrailing(), id))
                  .collect(joining());
          if (!rest.equals(index) && Files.exists(file)) {
            Files.writeString(
                file, "\nRetired: " + Markup.text(reason) + "\n", StandardOpenOption.APPEND);
          }
          return rest;
        });
    return true;
  }

  private interface Edit {
    String apply(String index) throws IOException;
  }

  /** The index is its own lock, so it is changed in place: a new file would be a new lock. */
  private void edit(Edit edit) throws IOException {
    Path index = file(INDEX);
    Files.createDirectories(project.resolve(FOLDER));
    THREADS.lock();
    try (FileChannel channel =
        FileChannel.open(
            index, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      channel.lock();
      byte[] after = edit.apply(text(channel)).getBytes(UTF_8);
      Channels.newOutputStream(channel.position(0)).write(after);
      channel.truncate(after.length).force(false);
    } finally {
      THREADS.unlock();
    }
  }

  private Path file(String name) {
    return ConfinedPaths.withoutLinks(project, FOLDER + "/" + name)
        .orElseThrow(
            () ->
                new WorkbenchException(
                    FOLDER + "/" + name + " is behind a symbolic link. Remove the link."));
  }

  private static String text(FileChannel index) throws IOException {
    try {
      return UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(Channels.newInputStream(index).readAllBytes()))
          .toString();
    } catch (CharacterCodingException e) {
      throw new WorkbenchException(
          FOLDER + "/" + INDEX + ": this is not UTF-8 text. Save the file as UTF-8.", e);
    }
  }

  private static boolean lists(String line, String id) {
    return line.contains(id) && entry(line).filter(entry -> entry.id().equals(id)).isPresent();
  }

  private static Optional<Entry> entry(String line) {
    Matcher parts = LINE.matcher(line);
    if (!parts.matches()) {
      return Optional.empty();
    }
    List<String> tags =
        Stream.of(unescaped(Objects.requireNonNullElse(parts.group(3), "")).split("[,，、]"))
            .map(String::strip)
            .filter(tag -> !tag.isEmpty())
            .toList();
    return Optional.of(new Entry(parts.group(1), unescaped(parts.group(2)).strip(), tags));
  }

  private static String unescaped(String markdown) {
    return markdown.replaceAll("\\\\(\\p{Punct})", "$1");
  }

  /** Only Latin letters bound a word, since other scripts write words without spaces. */
  private static boolean mentions(String text, String tag) {
    return Pattern.compile("(?iu)(?<![a-z])" + Pattern.quote(tag) + "(?:e?s)?(?![a-z])")
        .matcher(text)
        .find();
  }
}
