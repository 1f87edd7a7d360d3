package io.agentworkbench.templates.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.agentworkbench.templates.tasks.Task.State;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaskListTest {
  private static TaskList list(String text) {
    return TaskList.parse("tasks.md", text);
  }

  private static Task task(TaskList list, String id) {
    return list.find(id).orElseThrow();
  }

  @Test
  void kiroParentsChildrenStarsAndRequirements() {
    TaskList list =
        list(
            """
            # Plan

            - [x] 1. Lay the ground
              - Add `build.gradle`
              - _Requirements: 1.1, 2.1-2.3_

            - [-] 2. Store notes
              - [X] 2.1 Write the store

                Keep it in src/Store.java.
              - [ ]* 2.2 Test the store
                - **Validates: Requirements 4.2**
              - _Requirements: 5_
            - [!] 3. Show notes
            - [/] 3.1 (P) List them
              - _Depends: 2.1, 2.2_
            """);

    assertThat(list.tasks())
        .extracting(Task::id, Task::state, task -> task.parent().orElse(""), Task::line)
        .containsExactly(
            tuple("1", State.DONE, "", 3),
            tuple("2", State.IN_PROGRESS, "", 7),
            tuple("2.1", State.DONE, "2", 8),
            tuple("2.2", State.OPEN, "2", 11),
            tuple("3", State.BLOCKED, "", 14),
            tuple("3.1", State.IN_PROGRESS, "3", 15));
    assertThat(task(list, "1").detail())
        .isEqualTo("- Add `build.gradle`\n- _Requirements: 1.1, 2.1-2.3_");
    assertThat(task(list, "1").requirements()).containsExactly("1.1", "2.1", "2.2", "2.3");
    assertThat(task(list, "2").requirements()).containsExactly("5");
    assertThat(task(list, "2.1").files()).containsExactly("src/Store.java");
    assertThat(task(list, "2.2").requirements()).containsExactly("4.2");
    assertThat(list.tasks()).filteredOn(Task::optional).extracting(Task::id).containsExactly("2.2");
    assertThat(task(list, "3.1"))
        .extracting(Task::title, Task::parallel, Task::dependsOn)
        .containsExactly("List them", true, List.of("2.1", "2.2"));
    assertThat(list.children(task(list, "2"))).hasSize(2);
    assertThat(list.warnings()).isEmpty();
  }

  @Test
  void specKitTagsPhasesAndDependenciesInBrackets() {
    TaskList list =
        list(
            """
            ## Phase 1: Setup

            - [ ] T001 Start a Node.js app in `web/`
            - [ ] T002 [P] Retry after 3 failures, per FR-007
            - [ ] **T003** [P] [US1] Add `GET /api/notes` to api/notes.py

            ## Phase 2: Story
            ### Tests
            - [ ] T004 [US1] Wire it up (depends on T001-T003)
            - [ ] T005 Polish (depends on T009)

            **Checkpoint**: done

            ## Notes
            - [P] tasks touch different files
            - [x](https://example.org) is a link
            - T004 blocks T005
            """);

    assertThat(list.tasks())
        .extracting(Task::id)
        .containsExactly("T001", "T002", "T003", "T004", "T005");
    assertThat(task(list, "T001").files()).containsExactly("web/");
    assertThat(task(list, "T002").dependsOn()).isEmpty();
    assertThat(task(list, "T002").requirements()).containsExactly("FR-007");
    assertThat(task(list, "T003"))
        .extracting(Task::parallel, Task::tags, Task::files)
        .containsExactly(true, List.of("US1"), List.of("api/notes.py"));
    assertThat(task(list, "T004").group()).isEqualTo("Phase 2: Story");
    assertThat(task(list, "T004").dependsOn()).containsExactly("T001", "T002", "T003");
    assertThat(task(list, "T005").dependsOn()).isEmpty();
    assertThat(task(list, "T005").detail()).isEmpty();
    assertThat(list.warnings())
        .singleElement()
        .asString()
        .startsWith("tasks.md:10: T005 depends on T009");
  }

  @Test
  void boxesWithoutIdsAreNamedByTheirTitlesAndExamplesAreSkipped() {
    TaskList list =
        list(
            """
            ### 阶段 1：调研
            <!--
            - [ ] An example
            -->
            - [ ] 阅读需求
              - [ ] 3 pages a day
            - [ ] 阅读需求
            - **状态：** pending

            ```markdown
            ```sh
            ls
            ```
            - [ ] Another example
            ```
            """);

    assertThat(list.tasks())
        .extracting(Task::id, task -> task.parent().orElse(""), Task::group, Task::detail)
        .containsExactly(
            tuple("阅读需求", "", "阶段 1：调研", ""),
            tuple("3-pages-a-day", "阅读需求", "阶段 1：调研", ""),
            tuple("阅读需求~2", "", "阶段 1：调研", ""));
  }

  @Test
  void labelsAreReadInTheirUsualSpellings() {
    TaskList list =
        list(
            """
            * [ ] **1.1 Bold**
            + [ ] [T7] Bracketed
            - [ ] **[P1.2]** Both
            - [] Task 4: Worded
            5. [ ] Ordered
            - [ ] 4B.1 Lettered
            - [ ] A.1.2 Sectioned
            - [ ] ~~T9 Struck~~
            - [ ] S3 upload
            """);

    assertThat(list.tasks())
        .extracting(Task::id, Task::title)
        .containsExactly(
            tuple("1.1", "Bold"),
            tuple("T7", "Bracketed"),
            tuple("P1.2", "Both"),
            tuple("4", "Worded"),
            tuple("5", "Ordered"),
            tuple("4B.1", "Lettered"),
            tuple("A.1.2", "Sectioned"),
            tuple("T9", "~~Struck~~"),
            tuple("s3-upload", "S3 upload"));
  }

  @Test
  void aTaskThatIsStruckThroughIsOptionalUnlessOnlyItsWordingWasCorrected() {
    TaskList list =
        list(
            """
            - [ ] ~~T1 (P) Wrap the old module~~ ⚠️ OBSOLETE
            - [ ] ~~T2 Port it~~ no longer needed
            - [ ] T3 ~~Measure it~~
            - [ ] T4 ~~Use XML~~ Use JSON
            """);

    assertThat(list.tasks()).extracting(Task::optional).containsExactly(true, true, true, false);
  }

  @Test
  void whatCouldHideOrConfuseATaskIsReported() {
    assertThat(list("- [ ] 1. A\n- [ ] 1. B\n- [o] 2. C\n```\n- [ ] 3. D\n").warnings())
        .satisfiesExactly(
            warning -> assertThat(warning).startsWith("tasks.md:2: the id 1 is used twice"),
            warning -> assertThat(warning).startsWith("tasks.md:3: this is not read as a task"),
            warning ->
                assertThat(warning).startsWith("tasks.md:4: this code block is never closed"));
  }

  @Test
  void noOpenBoxIsPassedOverInSilence() {
    for (String line : List.of("| 2 | [ ] | B |", "- **[ ] 2. B**", "[ ] 2. B", "### Task 2 [ ]")) {
      assertThat(list("- [ ] 1. A\n" + line).warnings())
          .singleElement()
          .asString()
          .startsWith("tasks.md:2: this is not read as a task");
    }
    assertThat(list("- [ ] 1. A\n  ```\n- [ ] 2. B\n  ```sh\n  ls\n  ```").warnings())
        .singleElement()
        .asString()
        .startsWith("tasks.md:3: this box is inside a code block");
    assertThat(list("Write `[ ]`.\n- [ ] 1. A\n  ```\n  - [ ] Sample\n  ```").warnings()).isEmpty();
  }

  @Test
  void markingFollowsATaskThatMovedAndRefusesOneThatIsGone(@TempDir Path folder)
      throws IOException {
    Path file = Files.writeString(folder.resolve("tasks.md"), "- [ ] 1. Read\n- [ ] 2. Write\n");
    List<Task> tasks = TaskList.read(file).tasks();
    Files.writeString(file, "\uFEFF- [ ] 1. Think\r\n- [ ] 2. Read\r\n");

    TaskList.mark(file, tasks.get(0), State.DONE);

    assertThatThrownBy(() -> TaskList.mark(file, tasks.get(1), State.DONE))
        .hasMessageContaining("removed or reworded");
    assertThat(Files.readString(file)).isEqualTo("\uFEFF- [ ] 1. Think\r\n- [x] 2. Read\r\n");
    assertThat(folder.toFile().list()).containsExactly("tasks.md");
  }

  @Test
  void threadsThatMarkOneFileLoseNothing(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("tasks.md"), "- [ ] Same\n".repeat(20));
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Future<TaskList> marked :
          threads.invokeAll(
              TaskList.read(file).tasks().stream()
                  .<Callable<TaskList>>map(task -> () -> TaskList.mark(file, task, State.DONE))
                  .toList())) {
        assertThat(marked.get().tasks()).hasSize(20);
      }
    }

    assertThat(Files.readString(file)).isEqualTo("- [x] Same\n".repeat(20));
  }

  @Test
  void aFileThatCouldNotBeWrittenBackOrIsTooLargeIsRefused(@TempDir Path folder)
      throws IOException {
    Path file = Files.write(folder.resolve("tasks.md"), new byte[] {'-', ' ', (byte) 0xE9});
    assertThatThrownBy(() -> TaskList.read(file)).hasMessageContaining("Save the file as UTF-8");
    Files.writeString(file, "a".repeat(1_000_001));
    assertThatThrownBy(() -> TaskList.read(file)).hasMessageContaining("1,000,000 bytes");
    assertThatThrownBy(() -> list("- [ ] a\n".repeat(10_001))).hasMessageContaining("10,000 tasks");
  }
}
