package io.agentworkbench.templates.internal.files;

import com.google.common.base.Splitter;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Looks for programs, without starting them. */
public final class Programs {
  private Programs() {}

  /** The first of these that a folder of {@code PATH} holds. */
  public static Optional<Path> onPath(String... names) {
    String path = Objects.requireNonNullElse(System.getenv("PATH"), "");
    return Stream.of(names)
        .flatMap(
            name ->
                Splitter.on(File.pathSeparator)
                    .splitToStream(path)
                    .map(folder -> Path.of(folder, name)))
        .filter(
            program ->
                program.isAbsolute() && Files.isRegularFile(program) && Files.isExecutable(program))
        .findFirst();
  }
}
