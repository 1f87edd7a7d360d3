package io.agentworkbench.server.chat.internal;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.files.AtomicFiles;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.ConflictException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArraySet;

/**
 * What outlasts a restart, in one file. Changes are kept by {@link #save}. One thread uses it at a
 * time, but any may read {@link #paired}.
 */
public final class Memory implements Closeable {
  /** Far more than a channel gives at once, and than anyone scrolls back. */
  private static final int MOST_KEPT = 2000;

  /**
   * A message that was sent about a run.
   *
   * @param question the id of the question that it shows, or empty
   * @param shown what {@code Desk.shown} gave for that question
   * @param buttons the data of its buttons
   */
  record Sent(
      String user, String id, String runId, String question, String shown, List<String> buttons) {}

  /**
   * The file's form.
   *
   * @param since the first start
   * @param projects by user, the one that they picked
   * @param told by run, the news that has gone out
   */
  record Stored(
      Instant since,
      List<String> paired,
      Map<String, String> projects,
      List<String> handled,
      List<Sent> sent,
      Map<String, List<String>> told) {}

  final Instant since;
  final Set<String> paired;
  final Map<String, String> projects;
  final Map<String, List<String>> told;
  private final List<String> handled;
  private final List<Sent> sent;
  private final Path file;

  /** Two that wrote the file would send everything twice, and forget each other's buttons. */
  private final Claim claim;

  private Memory(Path file, Claim claim, Stored stored) {
    this.claim = claim;
    this.file = file;
    since = requireNonNull(stored.since, "since");
    paired = new CopyOnWriteArraySet<>(stored.paired);
    projects = new TreeMap<>(stored.projects);
    told = new TreeMap<>(stored.told);
    handled = new ArrayList<>(stored.handled);
    sent = new ArrayList<>(stored.sent);
  }

  public static Memory open(Path file) {
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      Claim claim = Claim.of(file);
      try {
        Memory memory =
            new Memory(
                file,
                claim,
                Files.exists(file)
                    ? Json.MAPPER.readValue(file.toFile(), Stored.class)
                    : new Stored(
                        Instant.now(), List.of(), Map.of(), List.of(), List.of(), Map.of()));
        memory.save();
        return memory;
      } catch (IOException | RuntimeException e) {
        claim.close();
        throw e;
      }
    } catch (ConflictException inUse) {
      throw inUse;
    } catch (IOException | RuntimeException e) {
      throw new WorkbenchException(
          "%s cannot be used (%s). Mend it, or delete it, which forgets who is paired and what has been sent."
              .formatted(file, e.getMessage()),
          e);
    }
  }

  @Override
  public void close() {
    claim.close();
  }

  boolean wasHandled(String id) {
    return handled.contains(id);
  }

  void addHandled(String id) {
    add(handled, id);
  }

  Optional<Sent> sent(String user, String id) {
    return sent.stream().filter(it -> it.user.equals(user) && it.id.equals(id)).findAny();
  }

  void addSent(Sent message) {
    add(sent, message);
  }

  private static <T> void add(List<T> list, T item) {
    list.add(item);
    list.subList(0, Math.max(0, list.size() - MOST_KEPT)).clear();
  }

  void save() throws IOException {
    AtomicFiles.write(
        file,
        Json.text(
            Json.tree(new Stored(since, List.copyOf(paired), projects, handled, sent, told))));
  }
}
