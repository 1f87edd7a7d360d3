package io.agentworkbench.templates.internal.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class TetherTest {
  /**
   * Stands for the JVM: it starts its arguments in a session of their own, until its input ends.
   */
  private static final String PARENT =
      "perl -MPOSIX -e 'setsid; exec @ARGV' -- \"$@\" & read _; kill -9 $$";

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aProgramAndItsChildEndWithAParentThatIsKilled() throws IOException {
    // The pipe's reader ends only when every process that holds the pipe has.
    List<String> command =
        new ArrayList<>(List.of("sh", "-c", "sh -c \"$0\" sh \"$@\" | cat", PARENT));
    command.addAll(
        Tether.of("sh", "-c", "trap '' TERM; sleep 120 & sleep 0.2; echo up; wait; echo late"));
    Process process = new ProcessBuilder(command).start();

    assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("up");
    process.getOutputStream().close();

    assertThat(process.inputReader(UTF_8).lines()).isEmpty();
  }
}
