package io.agentworkbench.templates.playbooks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LessonsIT {
  /** One process, whose threads each add a lesson, and add and retire another. */
  public static void main(String[] arguments) throws Exception {
    Lessons lessons = Lessons.of(Path.of(arguments[0]));
    System.out.println("ready");
    System.in.read();
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Callable<Boolean>> writers = new ArrayList<>();
      for (int writer = 0; writer < 25; writer++) {
        String name = arguments[1] + "-" + writer;
        writers.add(
            () -> {
              String passing = lessons.add(new Lesson("Passing " + name, List.of("a"), ""));
              lessons.add(new Lesson("Lasting " + name, List.of("a"), ""));
              return lessons.retire(passing, "Stale");
            });
      }
      for (Future<Boolean> retired : threads.invokeAll(writers)) {
        assertThat(retired.get()).isTrue();
      }
    }
  }

  @Test
  void aHundredWritersInFourProcessesLoseNothing(@TempDir Path project) throws Exception {
    List<Process> processes = new ArrayList<>();
    for (String name : List.of("a", "b", "c", "d")) {
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      processes.add(
          new ProcessBuilder(
                  java,
                  "-cp",
                  System.getProperty("java.class.path"),
                  LessonsIT.class.getName(),
                  project.toString(),
                  name)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start());
    }
    for (Process process : processes) {
      assertThat(process.inputReader().readLine()).isEqualTo("ready");
    }
    for (Process process : processes) {
      process.getOutputStream().close();
    }
    for (Process process : processes) {
      assertThat(process.waitFor()).isZero();
    }

    assertThat(Lessons.of(project).index())
        .hasSize(100)
        .doesNotHaveDuplicates()
        .allMatch(entry -> entry.summary().startsWith("Lasting"));
  }
}
