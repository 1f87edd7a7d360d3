package io.agentworkbench.templates.tasks;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaskOrderTest {
  private static final String PHASES =
      """
      ## Phase 1: Setup (shared)
      - [ ] T001 Start
      ## Phase 2: Foundational
      - [ ] T002 Ground
      ## Phase 3: User Story 1 - Sign in
      - [ ] T003 One
      ## Phase 4: User Story 2 - Sign out
      - [ ] T004 Two
      ## Phase N: Polish
      - [ ] T005 Shine
      ## Dependencies
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          - **Foundational (Phase 2)**: Depends on Setup completion - BLOCKS all user stories | T002 | T001
          - **User Stories (Phase 3+)**: All depend on Foundational phase completion | T004 | T002
          - **Polish (Final Phase)**: Depends on all desired user stories being complete | T005 | T003 T004
          - **US2 (Phase 4)**: Depends on US1 (Phase 3) + Phase 1 — as Phase 2 shows | T004 | T001 T003
          - **User Story 2 (P2)**: Can start after Foundational (Phase 2) - May integrate with US1 | T004 | T002
          Phase 4 depends on Phases 1-3. | T004 | T001 T002 T003
          阶段 3 依赖阶段 2 | T003 | T002
          - **Setup (Phase 1)**: No dependencies - can start immediately | T001 | ''
          Phase 4 does not depend on Phase 3 | T004 | ''
          The schedule depends on Phase 1 | T004 | ''
          """)
  void aStatementAboutPhasesOrdersTheirTasks(String line, String id, String expected) {
    assertThat(before(PHASES + line, id)).isEqualTo(expected);
  }

  @Test
  void aLineBelowAHeadingIsAboutThatPhase() {
    String list = PHASES.replace("- [ ] T004", "**Depends on**: Phase 1\n\n- [ ] T004");
    assertThat(before(list, "T004")).isEqualTo("T001");
    assertThat(before(list, "T003")).isEmpty();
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
