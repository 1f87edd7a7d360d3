package io.agentworkbench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/**
 * A project whose origin is a bare repository, which git reaches as it would a forge: by a stand-in
 * for ssh.
 */
final class RemoteProject {
  final CliFixture cli;

  RemoteProject(Path temp, String host) throws Exception {
    cli = new CliFixture(temp);
    cli.write("app.txt", "old\n");
    String ssh = cli.program("ssh", "cd \"$(dirname \"$0\")\"; exec sh -c \"$2\"");
    sh(
        """
        git init -q --bare -b main ../team/app.git; git init -q -b main
        git config user.name Dana; git config user.email dana@example.org; git config commit.gpgsign false
        git config core.sshCommand '%s'; git config ssh.variant simple
        git add -A; git commit -qm Start; git remote add origin git@%s:team/app.git; git push -qu origin main"""
            .formatted(ssh, host));
  }

  String sh(String script) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-ec", script)
            .directory(cli.dir().toFile())
            .redirectErrorStream(true);
    builder.environment().putAll(Map.of("HOME", cli.home().toString(), "GIT_EDITOR", "true"));
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(script + "\n" + output).isZero();
    return output.strip();
  }

  /** Runs a git command in the bare repository. */
  String remote(String command) throws IOException, InterruptedException {
    return sh("git -C ../team/app.git " + command);
  }

  /** Someone else runs a script in a clone of their own. */
  void elsewhere(String script) throws IOException, InterruptedException {
    sh(
        "rm -rf ../other; git clone -q ../team/app.git ../other; cd ../other; git config user.name Eli; git config user.email eli@example.org\n"
            + script);
  }
}
