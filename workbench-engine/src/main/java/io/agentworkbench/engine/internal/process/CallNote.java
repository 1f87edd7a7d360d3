package io.agentworkbench.engine.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A file in a run's folder that lists what one call has launched, for whoever must end it after a
 * crash. Its name is the token that marks the call's processes.
 */
record CallNote(Path file) {
  private static final String KEY = "key ";
  private static final String OWNER = "owner ";

  static Path folder(Path runFolder) {
    return runFolder.resolve("processes");
  }

  /** Named after the folder too: runs in two state folders may well use the same key. */
  static CallNote of(String key, Path folder) throws IOException {
    String call = folder.toRealPath() + "\0" + key;
    return new CallNote(
        folder.resolve(Hashing.sha256().hashString(call, UTF_8).toString().substring(0, 32)));
  }

  CallMarker marker(String key) {
    return new CallMarker(key, file.getFileName().toString());
  }

  /** Comes before the first launch, so that no crash leaves a process without a note. */
  void begin(String key) throws IOException {
    append(KEY + URLEncoder.encode(key, UTF_8) + "\n" + OWNER + ProcessId.SELF);
  }

  void add(ProcessId launched) throws IOException {
    append(launched.toString());
  }

  /** The call's key, unless the JVM that made the call still runs, and so will end it. */
  Optional<String> abandonedKey() throws IOException {
    return last(OWNER).flatMap(ProcessId::parse).filter(ProcessId::running).isPresent()
        ? Optional.empty()
        : last(KEY).map(key -> URLDecoder.decode(key, UTF_8));
  }

  /** Ends the call's processes, and returns those that could not be ended. */
  Set<ProcessHandle> end(String key) throws IOException {
    List<ProcessId> noted =
        lines().stream().flatMap(line -> ProcessId.parse(line).stream()).toList();
    return end(key, noted.stream().flatMap(id -> id.find().stream()).toList(), noted);
  }

  Set<ProcessHandle> end(String key, List<ProcessHandle> roots, Collection<ProcessId> noted)
      throws IOException {
    Set<ProcessHandle> survivors = ProcessTrees.end(roots, marker(key));
    if (survivors.isEmpty()) {
      noted.forEach(Ancestry::removeTag);
      Files.deleteIfExists(file);
    }
    return survivors;
  }

  private Optional<String> last(String prefix) throws IOException {
    return lines().reversed().stream()
        .filter(line -> line.startsWith(prefix))
        .findFirst()
        .map(line -> line.substring(prefix.length()));
  }

  private List<String> lines() throws IOException {
    try {
      return Files.readAllLines(file);
    } catch (NoSuchFileException ended) {
      return List.of();
    }
  }

  /** A FileOutputStream, unlike a channel, also writes on an interrupted thread. */
  private void append(String text) throws IOException {
    try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
      out.write((text + "\n").getBytes(UTF_8));
    }
  }
}
