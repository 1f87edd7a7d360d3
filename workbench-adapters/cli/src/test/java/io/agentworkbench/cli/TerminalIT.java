package io.agentworkbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Shape;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The command on a real pseudo-terminal. */
@Timeout(180)
class TerminalIT extends SandboxedRuns {
  /**
   * Types each text once the one before it has been shown, and says whether the terminal is left as
   * it was.
   */
  private static final String PERSON =
      """
      import json, os, pty, sys
      child, terminal = pty.fork()
      if child == 0:
          os.execv("/bin/sh", ["sh", "-c", 'a=$(stty -g); "$@"; echo "exit $?"; [ "$a" = "$(stty -g)" ] && echo restored', "sh"] + sys.argv[2:])
      steps, shown, since = json.load(open(sys.argv[1])), b"", 0
      try:
          while chunk := os.read(terminal, 4096):
              shown += chunk
              if steps and steps[0][0].encode() in shown[since:]:
                  since = len(shown)
                  keys = steps.pop(0)[1]
                  open(keys[1:], "w") if keys.startswith("@") else os.write(terminal, keys.encode())
      except OSError:
          pass
      sys.stdout.buffer.write(shown)
      """;

  @Override
  List<String> prefix() {
    return List.of(
        "/usr/bin/env",
        "PATH=/usr/bin:/bin",
        "LANG=C.UTF-8",
        "TERM=xterm",
        "USER=ada",
        "HOME=" + home());
  }

  @Test
  void whatIsTypedSteersTheAgentAndAHalfTypedNoteIsNoReply() throws Exception {
    Path go = temp.resolve("go");
    String agent =
        cli.program(
            "agent",
            """
            case $(cat) in
              *"Use tabs"*) echo 'Retabbing' >&2; until [ -e '%s' ]; do sleep 0.05; done; echo '{"text": "Tabs."}';;
              *) echo 'Reading the code' >&2; sleep 600;;
            esac
            """
                .formatted(go));
    Path flow =
        cli.write("../flow.yaml", "name: flow\nsteps:\n  - agent: Work.\n  - approval: Take it?\n");
    List<List<String>> steps =
        List.of(
            List.of("Reading the code", "Use tabz\177s\033[A, 谢谢"),
            List.of("Note: Use tabs, 谢谢", "\r"),
            List.of("Retabbing", "Also sa"),
            List.of("Note: Also sa", "@" + go),
            List.of("A question waits", "y"),
            List.of("Also say", "\025"),
            List.of("[a]pprove", "a\r"));
    List<String> command =
        new ArrayList<>(
            List.of(
                "python3",
                "-c",
                PERSON,
                cli.write("../steps.json", Shape.toJson(steps).toString()).toString()));
    command.addAll(workbench("run", flow.toString(), "--exec", agent, "--run-id", "r"));

    assertThat(finish(start(command)).exits(0).out())
        .containsSubsequence(
            "type a note",
            "Note 1 from ada: Use tabs, 谢谢",
            "approved by ada",
            "exit 0",
            "restored");
    assertThat(cli.run("show", "r", "--json").json().path("notes")).hasSize(1);
  }
}
