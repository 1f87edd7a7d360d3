package io.agentworkbench.templates.tasks;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TaskOrderTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "- **Core (Phase 2)**: 依賴 Setup 完成",
        "| Phase | Depends On |\n|---|---|\n| Phase 2 | Phase 1 |",
        "T001 depends on T003. Phase 2 does not depend on Phase 1."
      })
  void theOrderIsTheFilesWhateverProseSays(String prose) {
    String list = "## Phase 1\n- [ ] T001 A\n- [ ] T002 B\n## Phase 2\n- [ ] T003 C\n## Order\n";
    assertThat(order(list + prose)).isEqualTo("T001 T002 T003");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "It does not depend on T002.",
        "(does not depend on T002)",
        "Nothing here depends on T002",
        "(depends on T002 no longer)",
        "\n  - Depends on: not T002",
        "\n  - Do this after T002"
      })
  void aSentenceGivesNoDependency(String sentence) {
    String list = "- [ ] T001 Parse " + sentence + "\n- [ ] T002 Print (depends on T001)\n";
    assertThat(before(list, "T001")).isEmpty();
    assertThat(order(list)).isEqualTo("T001 T002");
  }

  @Test
  void onlyAnUnbrokenRowOfMarkedTasksGoesSideBySide() {
    assertThat(
            order(
                """
                - [ ] T001 Start
                - [ ] T002 [P] One
                - [x] T003 [P] Two
                - [ ] T004 [P] Three
                - [ ] T005 [P] Four (depends on T002)
                ### Code
                - [ ] T006 [P] Five

                Y luego:
                - [ ] T007 [P] Six
                - [ ] T008 End
                """))
        .isEqualTo("T001 T002+T004 T005 T006 T007 T008");
    assertThat(order("- [ ] 1. (P) A\n  - [ ] 1.1 B\n  - [ ] 1.2 C\n- [ ] 2. (P) D\n  - [ ] 2.1 E"))
        .isEqualTo("1.1+2.1 1.2");
  }

  @Test
  void aDependencyLineReplacesTheFilesOrderOnlyIfAllOfItIsRead() {
    String list = "- [ ] 1. A\n- [ ] 2. B\n- [ ] 3. C\n  - %s\n- [ ] 4. D";
    assertThat(order(list.formatted("Depends on: none"))).isEqualTo("1+3 2 4");
    assertThat(order(list.formatted("**Dependencies:** Task 1"))).isEqualTo("1 2+3 4");
    for (String line :
        List.of(
            "_Depends: 1_",
            "Depends on: 1 and the store",
            "Depends on: 1 (or 2)",
            "Depends on: 1,\n  2",
            "Depends on: 1\n    and the store",
            "Depends on: 1+",
            "Depends on: 9")) {
      assertThat(order(list.formatted(line))).as(line).isEqualTo("1 2 3 4");
    }
  }

  @Test
  void aDependencyThatMayStandForMoreLeavesTheFilesOrder() {
    assertThat(order("- [ ] 1. A\n- [ ]* 2. Test A\n- [ ] 3. C\n  - Depends on: 2"))
        .isEqualTo("1 3");
    assertThat(order("- [ ] 1. A\n- [ ] 2. B\n  - [ ] 2.1 C\n    - Depends on: 2"))
        .isEqualTo("1 2.1");
    assertThat(order("- [ ] 1.1 A\n- [ ] 1.2 B\n- [x] 2.1 C\n- [ ] 3.1 D\n  - Depends on: 1.1-2.1"))
        .isEqualTo("1.1 1.2 3.1");
    assertThat(order("- [ ] 1. A\n- [ ] 2. B\n  - Depends on: 1\n## Later\n- [ ] 1. C"))
        .isEqualTo("1 2 1~2");
  }

  @Test
  void aListWithThousandsOfOpenTasksIsRefusedBeforeItIsOrdered() {
    assertThatThrownBy(() -> order("- [ ] A\n".repeat(3_000)))
        .hasMessageContaining("More than 300");
  }

  @Test
  void aDependencyOnALaterTaskBringsThatForward() {
    assertThat(order("- [ ] 1. A\n- [ ] 2. B (depends on 4)\n- [ ] 3. C\n- [ ] 4. D\n- [ ] 5. E"))
        .isEqualTo("1 4 2 3 5");
  }

  @Test
  void aBlockedTaskHoldsBackThoseBelowIt() {
    assertThat(order("- [ ] 1. A\n- [!] 2. B\n- [ ] 3. C\n- [ ] 4. D\n  - Depends on: 1"))
        .isEqualTo("1 4");
  }

  @Test
  void kirosWavesGiveTheOrderAndWhatTheyLeaveOutKeepsItsPlace() {
    String list =
        """
        - [ ] 1. Serve
          - [ ] 1.1 Route
          - [ ] 1.10 Store
          - [ ]* 1.2 Test
        - [ ] 2. Checkpoint
        - [ ] 3. Show
        ```json
        {"waves": [{"id": 0, "tasks": [1.10, "3"]}, {"tasks": ["1.2"]}, {"tasks": ["1.1", "1"]}]}
        ```
        """;
    assertThat(order(list)).isEqualTo("1.10+3 1.1 2");
    assertThat(TaskList.parse("t", list).find("1.2").orElseThrow().dependsOn())
        .containsExactly("1.10", "3");
    for (String wrong : List.of("\"9\"", "\"1.1\"", "{\"id\": 3}", "[")) {
      String unread = list.replace("\"3\"", wrong);
      assertThat(order(unread)).isEqualTo("1.1 1.10 2 3");
      assertThat(TaskList.parse("t", unread).warnings())
          .singleElement()
          .asString()
          .startsWith("t:7: these waves cannot be read");
    }
  }

  @Test
  void aTaskHasTheParentThatTheParserGivesIt() {
    String list =
        """
        - [ ]* 2. Test it
        - 3. Reports
          - [ ] 3.1 Write them
        - [ ] 4. Ship
          - For the stores:
            - [ ] Sign
                      - [ ] Find the key

        Later:

          - [ ] Rest
        """;
    assertThat(TaskList.parse("t", list).tasks())
        .extracting(task -> task.parent().orElse("-"))
        .containsExactly("-", "-", "-", "4", "sign", "-");
    assertThat(order(list)).startsWith("3.1 ");
  }

  @Test
  void neitherAnInsertedTaskNorAnOptionalFieldKeepsATaskFromBeingBuilt() {
    assertThat(
            order(
                """
                - [ ] T001 Add a form: name, phone (optional)
                - [ ] T001.1 Ask for a nickname (optional) and keep it
                - [ ] 2. Store it
                - [ ] 2.5 Index it
                - [ ] 3. Polish it (optional)
                - [ ] 4. (Optional) Time it
                - [ ] 5. 添加昵称（可选）字段
                """))
        .isEqualTo("T001 T001.1 2 2.5 5");
  }

  @Test
  void anEditorsEscapesChangeNothingAndATickChangesOneByte() {
    String plain =
        "## Phase 1: A_B\n- [ ]* 1. [P] Write my_file.py & `a\\_b`\n  - _Requirements: 1.2_\n- [ ] 2. Go\n  - _Depends: 1_\n";
    String escaped =
        "## Phase 1: A\\_B\n\\- \\[ \\]\\* 1\\. \\[P] Write my\\_file.py &amp; `a\\_b`\n&#x20; - \\_Requirements: 1.2\\_\n* \\[ ] 2\\. Go\n  - \\_Depends: 1\\_\n";
    TaskList list = TaskList.parse("t", escaped);
    assertThat(list.tasks()).isEqualTo(TaskList.parse("t", plain).tasks());
    assertThat(list.with("1", Task.State.DONE).text()).isEqualTo(escaped.replace("[ \\]", "[x\\]"));
  }

  private static String order(String text) {
    return TaskList.parse("tasks.md", text).order().stream()
        .map(round -> String.join("+", round))
        .collect(joining(" "));
  }

  @Test
  void aChildWaitsForWhatItsParentWaitsForAndNotForItsParent() {
    String list =
        """
        - [ ] 1. Ground
        - [ ] 2. Walls (depends on 1, 2.2)
          - [ ] 2.1 North (depends on 2)
          - [ ] 2.2 South
        """;
    assertThat(before(list, "2.1")).isEqualTo("1");
    assertThat(TaskList.parse("t", list).cycle()).isEmpty();
  }

  @Test
  void aCycleIsFoundThroughParentsAndOnlyAmongUnfinishedTasks() {
    String list = "- [ ] 1. A (depends on 2)\n- [ ] 2. B\n  - [ ] 2.1 C (depends on 1)\n";
    assertThat(TaskList.parse("t", list).cycle()).containsExactly("1", "2", "2.1", "1");
    assertThat(TaskList.parse("t", list.replace("[ ] 1.", "[x] 1.")).cycle()).isEmpty();
  }

  @Test
  void aStarAfterTheNumberMarksATaskOptional() {
    assertThat(TaskList.parse("t", "- [ ] 7.9* (P) 性能を測る").tasks())
        .extracting(Task::id, Task::optional, Task::parallel, Task::title)
        .containsExactly(tuple("7.9", true, true, "性能を測る"));
  }

  private static String before(String text, String id) {
    TaskList list = TaskList.parse("tasks.md", text);
    return list.prerequisites(list.find(id).orElseThrow()).stream()
        .map(Task::id)
        .collect(joining(" "));
  }
}
