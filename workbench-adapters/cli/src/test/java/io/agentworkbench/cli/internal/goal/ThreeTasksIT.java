package io.agentworkbench.cli.internal.goal;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.cli.CliFixture;
import io.agentworkbench.cli.Main;
import io.agentworkbench.templates.config.ProjectConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Three commands work on one repository at once, each in its own process, while its owner edits.
 */
class ThreeTasksIT {
  @Test
  void allThreeArriveAndEachWasCheckedWithThoseBeforeIt(@TempDir Path temp) throws Exception {
    CliFixture cli = new CliFixture(temp.toRealPath());
    Path signs = Files.createDirectory(cli.dir().resolveSibling("signs"));
    cli.write(ProjectConfig.PATH, "sandbox: {writable: [" + signs + "]}\n");
    Path list = cli.write("list", "one\n.\n.\ntwo\n.\n.\nthree\n.\n.\nowner\n");
    cli.gitRepository();
    String agent =
        cli.program(
            "agent",
            """
            request=$(cat)
            case $request in *'"readOnly":true'*)
              echo '{"output": {"summary": "Fine.", "filesReviewed": ["list"], "findings": []}}'; exit ;;
            esac
            task=$(printf %%s "$request" | grep -o 'Finish [a-z]*' | head -1 | cut -d' ' -f2)
            touch %s/$task
            until [ -e %<s/edited ]; do sleep 0.1; done
            sed "s/^$task$/$task done/" list > next && mv next list
            echo '{"text": "Done."}'
            """
                .formatted(signs));
    List<String> tasks = List.of("one", "two", "three");
    List<Process> runs = new ArrayList<>();
    try {
      for (String task : tasks) {
        ProcessBuilder command =
            new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    System.getProperty("java.class.path"),
                    Main.class.getName(),
                    "--state",
                    cli.state().toString(),
                    "run",
                    "goal",
                    "--goal",
                    "Finish " + task,
                    "--exec",
                    agent,
                    "--check",
                    "grep -c done list >> " + signs.resolve(task + ".checked") + "; true")
                .directory(cli.dir().toFile())
                .redirectErrorStream(true)
                .redirectOutput(temp.resolve(task + ".log").toFile());
        command.environment().clear();
        command
            .environment()
            .putAll(Map.of("HOME", cli.home().toString(), "PATH", "/usr/bin:/bin"));
        runs.add(command.start());
      }
      while (!tasks.stream().map(signs::resolve).allMatch(Files::exists)
          && runs.stream().allMatch(Process::isAlive)) {
        Thread.sleep(50);
      }
      Files.writeString(list, Files.readString(list).replace("owner", "owner edited"));
      Files.createFile(signs.resolve("edited"));
      // Once more while a merged result is checked. A tree that never rests would block the runs.
      while (!Files.readString(temp.resolve("one.log")).contains("merged result")
          && runs.getFirst().isAlive()) {
        Thread.sleep(50);
      }
      cli.write("ideas", "later\n");

      List<String> lastChecked = new ArrayList<>();
      for (int i = 0; i < tasks.size(); i++) {
        assertThat(runs.get(i).waitFor())
            .as(Files.readString(temp.resolve(tasks.get(i) + ".log")))
            .isZero();
        lastChecked.add(Files.readAllLines(signs.resolve(tasks.get(i) + ".checked")).getLast());
      }
      assertThat(lastChecked).containsExactlyInAnyOrder("1", "2", "3");
      assertThat(list)
          .hasContent("one done\n.\n.\ntwo done\n.\n.\nthree done\n.\n.\nowner edited\n");
      assertThat(cli.dir().resolve("ideas")).hasContent("later");
    } finally {
      runs.forEach(Process::destroyForcibly);
    }
  }
}
