package io.agentworkbench.browser.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChromiumTest {
  @Test
  void aBrowserIsFoundInAnApplicationsFolder(@TempDir Path system, @TempDir Path own)
      throws IOException {
    Files.createDirectories(system.resolve("Chromium.app"));
    assertThat(Chromium.application(system, own)).isEmpty();

    Path chrome =
        Files.createFile(
            Files.createDirectories(own.resolve("Google Chrome.app/Contents/MacOS"))
                .resolve("Google Chrome"));
    assertThat(chrome.toFile().setExecutable(true)).isTrue();
    assertThat(Chromium.application(system, own)).contains(chrome);
  }
}
