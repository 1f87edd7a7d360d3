package io.agentworkbench.templates.playbooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LessonsTest {
  @TempDir Path project;

  @Test
  void aHundredParallelWritersLoseNothing() throws Exception {
    List<Future<String>> ids = new ArrayList<>();
    CyclicBarrier start = new CyclicBarrier(100);
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int writer = 0; writer < 100; writer++) {
        Lesson lesson = new Lesson("The same summary", List.of("tag"), "Text " + writer);
        ids.add(
            threads.submit(
                () -> {
                  start.await();
                  return Lessons.of(project).add(lesson);
                }));
      }
    }

    Lessons lessons = Lessons.of(project);
    assertThat(lessons.index()).hasSize(100);
    for (int writer = 0; writer < 100; writer++) {
      assertThat(lessons.read(ids.get(writer).get()).orElseThrow())
          .endsWith("Text " + writer + "\n");
    }
  }

  @Test
  void aHandWrittenIndexIsReadAndKept() throws IOException {
    String index = "\uFEFF# Ours\r\n\r\nA note.\r\n* [Dates](dates.md) — keep UTC (Tags: date, 时区)";
    Path file =
        Files.writeString(
            Files.createDirectory(project.resolve("memory")).resolve("INDEX.md"), index);
    Lessons lessons = Lessons.of(project);

    String id = lessons.add(new Lesson("New", List.of("new"), ""));

    assertThat(lessons.relevantTo("处理时区问题"))
        .containsExactly(new Lessons.Entry("dates", "keep UTC", List.of("date", "时区")));
    assertThat(lessons.retire(id, "Mended upstream")).isTrue();
    assertThat(Files.readString(file)).isEqualTo(index + "\r\n");
    assertThat(lessons.read(id).orElseThrow()).endsWith("Retired: Mended upstream\n");
    assertThat(lessons.retire("../README", "No")).isFalse();
  }

  @Test
  void tagsMatchWholeWordsAndTheBestMatchComesFirst() throws IOException {
    Lessons lessons = Lessons.of(project);
    lessons.add(new Lesson("Both", List.of("date", "C++"), ""));
    lessons.add(new Lesson("One", List.of("date"), ""));

    assertThat(lessons.relevantTo("Update the validator")).isEmpty();
    assertThat(lessons.relevantTo("Port src/DueDates.h to c++"))
        .extracting(Lessons.Entry::summary)
        .containsExactly("Both", "One");
  }

  @Test
  void anAgentsTextCannotForgeAnEntryOrNameAFile() throws IOException {
    Lessons lessons = Lessons.of(project);
    Lesson odd =
        new Lesson("../../x\n- [evil](evil.md): <b>y</b> (tags: z)", List.of("a_b_, c)"), "Text");

    String id = lessons.add(odd);

    assertThat(lessons.add(odd)).isEqualTo(id).doesNotContain("/", ".");
    assertThat(lessons.index()).containsExactly(new Lessons.Entry(id, odd.summary(), odd.tags()));
  }

  @Test
  void aLinkedFolderIsNotWrittenThrough(@TempDir Path elsewhere) throws IOException {
    Files.createSymbolicLink(project.resolve("memory"), elsewhere);

    assertThatThrownBy(() -> Lessons.of(project).add(new Lesson("One", List.of("a"), "")))
        .hasMessageContaining("symbolic link");
    assertThat(elsewhere).isEmptyDirectory();
  }
}
