package io.agentworkbench.engine.internal.perform;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.CommandResult;
import io.agentworkbench.run.Failure;
import io.agentworkbench.spi.Secrets;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The secrets that one call's processes may print. It only ever learns more, so a value stays
 * masked when a command has replaced or removed its file.
 */
final class CallSecrets {
  private static final Secrets OF_HOST = Secrets.ofEnvironment(System.getenv());

  private final AtomicReference<Secrets> known = new AtomicReference<>(OF_HOST);
  private final Supplier<List<Path>> folders;
  private volatile List<Path> searched = List.of();

  /** The searched folders and the files that were read, each as it was then. */
  private final Map<Path, List<Long>> versions = new ConcurrentHashMap<>();

  /** The folders are left alone until the call starts a process. */
  CallSecrets(Supplier<List<Path>> folders) {
    this.folders = folders;
  }

  void add(Map<String, String> environment) {
    learn(Secrets.ofEnvironment(environment));
  }

  /** Reads all {@code .env} files, unless that has been done. */
  void searchOnce() {
    if (searched.isEmpty()) {
      search();
    }
  }

  void search() {
    searched = folders.get();
    read(EnvFiles.DEEPEST);
  }

  /**
   * Takes in what a running command has just written to a known file, or to a new one at the top.
   */
  void refresh() {
    if (versions.entrySet().stream()
        .anyMatch(seen -> !seen.getValue().equals(version(seen.getKey())))) {
      read(0);
    }
  }

  String mask(String text) {
    return requireNonNull(known.get()).mask(text);
  }

  int settledLength(String text) {
    return requireNonNull(known.get()).settledLength(text);
  }

  /** Masks each text in the value, in place. */
  JsonNode mask(JsonNode value) {
    switch (value) {
      case TextNode text -> {
        return TextNode.valueOf(mask(text.textValue()));
      }
      case ObjectNode object ->
          object.properties().forEach(field -> field.setValue(mask(field.getValue())));
      case ArrayNode array ->
          IntStream.range(0, array.size()).forEach(i -> array.set(i, mask(array.get(i))));
      default -> {}
    }
    return value;
  }

  CommandResult mask(CommandResult result) {
    String output = mask(result.output());
    if (!result.streamsKnown()) {
      return new CommandResult(result.arguments(), result.exitCode(), output, null, null);
    }
    return new CommandResult(
        result.arguments(),
        result.exitCode(),
        output,
        result.stdout().equals(result.output()) ? output : mask(result.stdout()),
        mask(result.stderr()));
  }

  Failure mask(Failure failure) {
    return new Failure(
        failure.step(),
        failure.kind(),
        mask(failure.message()),
        mask(failure.detail()),
        failure.tolerated());
  }

  private void read(int depth) {
    Set<Path> files = new HashSet<>(versions.keySet());
    for (Path folder : searched) {
      versions.put(folder, version(folder));
      files.addAll(EnvFiles.in(folder, depth));
    }
    files.removeAll(searched);
    for (Path file : files) {
      List<Long> version = version(file);
      learn(EnvFiles.read(file));
      versions.put(file, version);
    }
  }

  private static List<Long> version(Path path) {
    return List.of(path.toFile().lastModified(), path.toFile().length());
  }

  private void learn(Secrets more) {
    known.accumulateAndGet(more, Secrets::and);
  }
}
