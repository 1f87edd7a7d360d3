package io.agentworkbench.templates.blocks.internal.runners;

import io.agentworkbench.templates.blocks.TestCase;
import java.util.ArrayList;
import java.util.List;

/** Collects tests from a report in which each suite follows its tests, and is indented less. */
final class Nesting {
  private record Entry(int depth, TestCase test) {}

  private final List<Entry> entries = new ArrayList<>();
  private boolean lastIsALeaf;

  void add(int depth, String name, TestCase.Status status) {
    int first = entries.size();
    while (first > 0 && entries.get(first - 1).depth > depth) {
      first--;
    }
    List<Entry> inner = entries.subList(first, entries.size());
    inner.replaceAll(
        entry ->
            new Entry(depth, new TestCase(name + " > " + entry.test.name(), entry.test.status())));
    lastIsALeaf = inner.isEmpty();
    // A suite fails by itself when one of its hooks does.
    if (lastIsALeaf
        || (status == TestCase.Status.FAILED
            && inner.stream().noneMatch(entry -> entry.test.status() == status))) {
      entries.add(new Entry(depth, new TestCase(name, status)));
    }
  }

  /** An empty suite has passed no test. */
  void lastWasASuite() {
    if (lastIsALeaf && entries.getLast().test.status() == TestCase.Status.PASSED) {
      entries.removeLast();
    }
    lastIsALeaf = false;
  }

  List<TestCase> all() {
    return entries.stream().map(Entry::test).toList();
  }
}
