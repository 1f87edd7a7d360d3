package io.agentworkbench.templates.playbooks.internal.everyday;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.internal.text.Markup;
import io.agentworkbench.templates.tasks.Task;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What one step adds to the notes: entries, and new states for boxes. */
record Note(List<Entry> entries, Map<Milestone, Boolean> reached, List<Mark> marks) {
  /** A new state for a box that was in the notes before this run. */
  record Mark(Page page, Task task, Task.State state) {}

  /** A section of Markdown. Whatever text it is given stays text, and empty parts are left out. */
  record Entry(Page page, String heading, String body) {
    Entry text(String label, String text) {
      return text.isBlank() ? this : add("**" + label + ":** " + Markup.text(text));
    }

    Entry list(String label, List<String> items) {
      return items(label, "- ", items);
    }

    Entry boxes(String label, List<String> items) {
      return items(label, "- [ ] ", items);
    }

    Entry checks(List<CheckRun.Result> results) {
      Entry entry = this;
      for (CheckRun.Result result : results) {
        entry =
            entry.add(
                "**Check:** "
                    + Markup.code(result.command())
                    + " exited with "
                    + result.exitCode());
        if (!result.passed() && !result.output().isBlank()) {
          List<String> lines = result.output().lines().toList();
          entry =
              entry.add(
                  Markup.block(
                      String.join(
                          "\n", lines.subList(Math.max(0, lines.size() - 20), lines.size()))));
        }
      }
      return entry;
    }

    private Entry items(String label, String bullet, List<String> items) {
      return items.isEmpty()
          ? this
          : add("**" + label + ":**")
              .add(items.stream().map(item -> bullet + Markup.text(item)).collect(joining("\n")));
    }

    private Entry add(String block) {
      return new Entry(page, heading, body + "\n" + block + "\n");
    }
  }

  static Note of(Entry... entries) {
    return new Note(
        Stream.of(entries).filter(it -> !it.body().isEmpty()).toList(), Map.of(), List.of());
  }

  Note reaching(Milestone milestone, boolean holds) {
    Map<Milestone, Boolean> all = new TreeMap<>(reached);
    all.put(milestone, holds);
    return new Note(entries, all, marks);
  }

  Note marking(List<Mark> boxes) {
    return new Note(entries, reached, boxes);
  }
}
