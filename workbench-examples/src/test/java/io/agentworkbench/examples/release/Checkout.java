package io.agentworkbench.examples.release;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The project at one commit, built by {@code .ci/check-api}. */
record Checkout(Path root) {
  private static final Pattern OUR_JAR =
      Pattern.compile("(workbench-[a-z0-9-]+?)-\\d[^-]*(-SNAPSHOT)?\\.jar");

  /** The files with this ending, outside build output and hidden folders. */
  List<Path> files(String ending) {
    return Streams.stream(
            Traverser.<Path>forTree(Checkout::children).depthFirstPreOrder(children(root)))
        .filter(file -> file.toString().endsWith(ending))
        .toList();
  }

  private static List<Path> children(Path folder) {
    return list(folder).stream()
        .filter(child -> !child.getFileName().toString().matches("\\..*|target"))
        .toList();
  }

  List<Path> docs() {
    return files(".md").stream()
        .filter(page -> root.relativize(page).toString().matches("README.md|docs/.*"))
        .toList();
  }

  /** Each module's jar, by artifact. */
  Map<String, Path> jars() {
    Map<String, Path> jars = new TreeMap<>();
    for (Path pom : files("pom.xml")) {
      if (Files.exists(pom.resolveSibling("target/test-class-path"))) {
        list(pom.resolveSibling("target"))
            .forEach(file -> artifact(file).ifPresent(name -> jars.put(name, file)));
      }
    }
    return jars;
  }

  /** The artifact, if this is the main jar of one of ours. */
  static Optional<String> artifact(Path jar) {
    Matcher name = OUR_JAR.matcher(jar.getFileName().toString());
    return name.matches() ? Optional.of(name.group(1)) : Optional.empty();
  }

  /** A module's jar, and then the jars that Maven has listed beside it under this name. */
  static List<Path> classPath(Path jar, String list) {
    return Stream.concat(
            Stream.of(jar),
            Splitter.on(File.pathSeparator)
                .omitEmptyStrings()
                .splitToStream(read(jar.resolveSibling(list)).strip())
                .map(Path::of))
        .toList();
  }

  static String join(Collection<Path> classPath) {
    return Joiner.on(File.pathSeparator).join(classPath);
  }

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Path> list(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> children = Files.list(folder)) {
      return children.sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
