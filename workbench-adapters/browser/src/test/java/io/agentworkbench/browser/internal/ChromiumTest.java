package io.agentworkbench.browser.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChromiumTest {
  @Test
  void aDesktopProgramIsRefusedOnMacOs() {
    assertThatThrownBy(() -> XDisplay.require("Mac OS X"))
        .hasMessageContainingAll("needs Linux, and this is Mac OS X", "virtual machine");
  }

  @Test
  void aWordThatIsOnTheScreenTwiceIsNoTarget() throws IOException {
    ScreenText screen =
        ScreenText.parse(
            """
            5\t1\t1\t1\t1\t1\t0\t0\t90\t60\t95\tSave
            5\t1\t1\t1\t1\t2\t120\t0\t60\t60\t95\tas
            5\t1\t2\t1\t1\t1\t0\t300\t90\t60\t95\tSave
            """);

    assertThat(screen.find("Save as")).isEqualTo(new ScreenText.Point(30, 10));
    assertThatThrownBy(() -> screen.find("Save")).hasMessageContaining("2 times");
  }

  @Test
  void aBrowserIsFoundInAnApplicationsFolder(@TempDir Path system, @TempDir Path own)
      throws IOException {
    Files.createDirectories(system.resolve("Chromium.app"));
    assertThat(Chrome.application(system, own)).isEmpty();

    Path chrome =
        Files.createFile(
            Files.createDirectories(own.resolve("Google Chrome.app/Contents/MacOS"))
                .resolve("Google Chrome"));
    assertThat(chrome.toFile().setExecutable(true)).isTrue();
    assertThat(Chrome.application(system, own)).contains(chrome);
  }
}
