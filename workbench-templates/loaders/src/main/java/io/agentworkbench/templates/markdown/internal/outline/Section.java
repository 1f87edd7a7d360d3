package io.agentworkbench.templates.markdown.internal.outline;

import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A heading with what stands below it. */
final class Section {
  private static final int MAX_DEPTH = 32;
  private static final int TAG = 0;
  private static final int LOWEST_HEADING = 6;

  /** A block and the line after its last. */
  record Span(Block block, int end) {}

  final Block heading;
  final Titles.Label label;
  final List<Span> blocks = new ArrayList<>();
  final List<Section> children = new ArrayList<>();
  int end;

  private Section(Block heading, int end) {
    this.heading = heading;
    this.end = end;
    this.label =
        heading.kind() == Block.Kind.OPEN_TAG && heading.title().matches("(?i)(?:step|phase)\\b.*")
            ? Titles.Label.STEP
            : Titles.label(heading.title());
  }

  /** The whole document, as a section without a title. */
  static Section root(MarkdownLines lines) {
    List<Block> blocks = Blocks.of(lines);
    Set<String> closed =
        blocks.stream()
            .filter(block -> block.kind() == Block.Kind.CLOSE_TAG)
            .map(Block::title)
            .collect(Collectors.toSet());
    Section root = new Section(new Block(Block.Kind.HEADING, 0, 0, TAG, ""), lines.size());
    Deque<Section> open = new ArrayDeque<>(List.of(root));
    for (int i = 0; i < blocks.size(); i++) {
      Block block = blocks.get(i);
      if (block.kind() == Block.Kind.HEADING) {
        while (open.element().heading.level() >= block.level()) {
          open.pop().end = block.start();
        }
      }
      boolean opens =
          block.kind() == Block.Kind.HEADING
              || (block.kind() == Block.Kind.OPEN_TAG && closed.contains(tagName(block)));
      if (opens && open.size() < MAX_DEPTH) {
        Section section = new Section(block, lines.size());
        open.element().children.add(section);
        open.push(section);
      } else if (block.kind() == Block.Kind.CLOSE_TAG
          && open.stream().anyMatch(section -> section.isTag(block.title()))) {
        while (!open.element().isTag(block.title())) {
          open.pop().end = block.start();
        }
        open.pop().end = block.line() + 1;
      } else {
        open.element()
            .blocks
            .add(new Span(block, i + 1 < blocks.size() ? blocks.get(i + 1).start() : lines.size()));
      }
    }
    return root;
  }

  private static String tagName(Block tag) {
    return tag.title().replaceFirst(" .*", "");
  }

  private boolean isTag(String name) {
    return heading.kind() == Block.Kind.OPEN_TAG && tagName(heading).equals(name);
  }

  String title() {
    return heading.title();
  }

  int start() {
    return heading.start();
  }

  boolean isTag() {
    return heading.kind() == Block.Kind.OPEN_TAG;
  }

  /** Whether it starts with a line that only acts as a heading, such as a bold one. */
  boolean isInformal() {
    return heading.level() > LOWEST_HEADING;
  }

  /** Whether it starts with a real heading that has a number. */
  boolean isNumbered() {
    return label != Titles.Label.NONE && !isInformal();
  }

  boolean contains(int line) {
    return start() <= line && line < end;
  }
}
