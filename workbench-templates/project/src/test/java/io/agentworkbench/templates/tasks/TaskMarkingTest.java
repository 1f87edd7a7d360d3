package io.agentworkbench.templates.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class TaskMarkingTest {
  /** Lines of a file; the box of a real task is written as a section sign. */
  @Provide
  Arbitrary<String> templates() {
    Arbitrary<String> line =
        Arbitraries.of(
            "- [§] 1.1 Twice the same id",
            "  - [§]* 1.1 Twice [ ] the same id  ",
            "\t* [§] 写文档 🎯\u2028",
            "<!-- [ ] --> - [§] T001 [P] After a comment",
            "3. [§] Ordered",
            "- [P] legend",
            "## 阶段 1：[ ]",
            "```\n- [ ] code\n```",
            "<!--\r\n- [ ] comment\r\n-->",
            " ");
    Arbitrary<String> ended =
        Combinators.combine(line, Arbitraries.of("\n", "\r\n", "\r")).as(String::concat);
    return Combinators.combine(Arbitraries.of("", "\uFEFF"), ended.list().ofMaxSize(12), line)
        .as((bom, lines, last) -> bom + String.join("", lines) + last);
  }

  @Property(seed = "20", tries = 150)
  void settingABoxChangesThatCharacterAndNothingElse(
      @ForAll("templates") String template, @ForAll Task.State state) {
    String text = template.replace('§', ' ');
    TaskList list = TaskList.parse("tasks.md", text);
    int[] boxes =
        IntStream.range(0, text.length()).filter(at -> template.charAt(at) == '§').toArray();

    assertThat(list.tasks()).hasSize(boxes.length).extracting(Task::id).doesNotHaveDuplicates();
    for (int i = 0; i < boxes.length; i++) {
      String id = list.tasks().get(i).id();
      StringBuilder expected = new StringBuilder(text);
      expected.setCharAt(boxes[i], " /!x".charAt(List.of(Task.State.values()).indexOf(state)));
      TaskList changed = list.with(id, state);

      assertThat(changed.text()).isEqualTo(expected.toString());
      assertThat(changed.find(id).orElseThrow().state()).isEqualTo(state);
    }
  }
}
