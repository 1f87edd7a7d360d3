package io.agentworkbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RehearsalTest {
  /** The launcher hides its output, so a command that stopped early would only make starts slow. */
  @Test
  void everyCommandGetsToItsEnd(@TempDir Path scratch) throws IOException {
    assertThat(Rehearsal.in(scratch)).containsExactly(0, 4, 0, 0, 0, 0, 0);
  }
}
