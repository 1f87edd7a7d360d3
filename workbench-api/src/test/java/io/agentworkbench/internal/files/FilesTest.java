package io.agentworkbench.internal.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilesTest {
  @TempDir Path root;
  @TempDir Path outside;

  @Test
  void aPathIsInsideOnlyIfItsLinksStayThere() throws IOException {
    Files.createSymbolicLink(root.resolve("out"), outside);
    Files.createSymbolicLink(root.resolve("dangling"), outside.resolve("new"));
    Files.createSymbolicLink(root.resolve("in"), Files.createDirectory(root.resolve("src")));
    Files.createSymbolicLink(root.resolve("loop"), Path.of("loop/../loop"));

    assertThat(List.of("out", "out/new/file", "dangling", "none/../out/file", "../other", "out/.."))
        .noneMatch(path -> ConfinedPaths.contains(root, Path.of(path)));
    assertThat(List.of("", "in/new", "none/../src", "new/file", "loop", root + "/src"))
        .allMatch(path -> ConfinedPaths.contains(root, Path.of(path)));
  }

  @Test
  void aReplacedFileKeepsItsPermissionsAndALinkIsNotFollowed() throws IOException {
    Path secret = Files.writeString(outside.resolve("secret"), "old");
    Files.setPosixFilePermissions(secret, PosixFilePermissions.fromString("r--------"));
    Path link = Files.createSymbolicLink(root.resolve("link"), secret);

    AtomicFiles.write(link, "other");
    assertThat(secret).hasContent("old");
    AtomicFiles.write(secret, "new");

    assertThat(link).hasContent("other");
    assertThat(secret).hasContent("new");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(secret)))
        .isEqualTo("r--------");
  }

  @Test
  void aFailedDraftLeavesTheOldFileAndNothingElse() throws IOException {
    Path file = Files.writeString(root.resolve("file"), "old");

    assertThatThrownBy(
            () ->
                AtomicFiles.replace(
                    file,
                    "draft",
                    draft -> {
                      Files.writeString(draft, "half");
                      throw new IOException("disk full");
                    }))
        .hasMessage("disk full");

    assertThat(file).hasContent("old");
    assertThat(root.toFile().list()).containsExactly("file");
  }
}
