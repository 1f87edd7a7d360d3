package io.agentworkbench.templates.blocks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Runs of the ready-made workflows that the releases stored, each with its repository. In each, the
 * user has an uncommitted line in {@code notes.txt}, and an agent has put a greeting into {@code
 * src/app.txt}. Mend the code, and never record them again.
 */
public final class ReleasedRuns {
  public static final String ID = "run";
  public static final String CHECK = "for t in tests/*.sh; do sh \"$t\" || exit 1; done";

  private ReleasedRuns() {}

  /** Replaces {@code repo} and {@code state} in a folder by those of a stored run. */
  public static void unpack(String release, String name, Path folder) throws IOException {
    MoreFiles.deleteDirectoryContents(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    try (ZipFile zip = new ZipFile("src/test/resources/journals/ready-made-" + release + ".zip")) {
      for (ZipEntry entry :
          zip.stream().filter(it -> it.getName().startsWith(name + "/")).toList()) {
        Path file = folder.resolve(entry.getName().substring(name.length() + 1));
        Files.createDirectories(entry.isDirectory() ? file : file.getParent());
        if (!entry.isDirectory()) {
          Files.copy(zip.getInputStream(entry), file);
          Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        }
      }
    }
    Path run = folder.resolve("state/runs").resolve(ID);
    for (Path file :
        List.of(run.resolve("journal.jsonl"), run.resolve("files/workspace/origin.json"))) {
      String moved =
          Files.readString(file)
              .replace("/tmp/stored-" + release + "/" + name, folder.toRealPath().toString());
      Files.write(file, moved.lines().map(ReleasedRuns::withChecksum).toList());
    }
  }

  /**
   * Opens the run, sees its writer listed among the calls that would be repeated, and resumes it
   * under today's definition.
   */
  public static <O> RunResult<O> resume(
      Workbench workbench, Workflow<?, O> workflow, RunStatus stored, String writer) {
    RunResult<?> before = workbench.result(ID);
    assertThat(before.status()).isEqualTo(stored);
    List<String> calls = before.agentCalls().stream().map(AgentCall::id).toList();
    String written =
        calls.stream().filter(id -> id.matches("(.*/)?" + writer + "@1")).findFirst().orElseThrow();

    List<String> repeated = workbench.previewResume(workflow, ID, ResumeOptions.defaults());
    assertThat(repeated).contains(written);
    assertThat(workbench.result(ID).updated()).isEqualTo(before.updated());

    RunResult<O> run = workbench.resume(workflow, ID, ResumeOptions.defaults()).await();
    assertThat(run.agentCalls()).startsWith(before.agentCalls().toArray(AgentCall[]::new));
    return run;
  }

  /** What the reviewer was shown holds the work of 0.1.0's agent, and nothing of the user's. */
  public static void assertReviewed(String prompt, Path repo) {
    assertThat(prompt)
        .contains("-old\n+hello from 0.1.0")
        .doesNotContain("b/notes.txt", "my unfinished thought");
    assertThat(repo.resolve("src/app.txt")).hasContent("hello from 0.1.0");
    assertThat(repo.resolve("notes.txt")).hasContent("notes\nmy unfinished thought");
  }

  private static String withChecksum(String line) {
    int end = line.lastIndexOf(",\"crc\"");
    if (end < 0) {
      return line;
    }
    CRC32C crc = new CRC32C();
    crc.update(line.substring(0, end).getBytes(UTF_8));
    return "%s,\"crc\":\"%08x\"}".formatted(line.substring(0, end), crc.getValue());
  }
}
