package io.agentworkbench.templates.markdown.internal.outline;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A heading with what stands below it. */
final class Section {
  final Block heading;
  final Titles.Label label;

  /** The sections around it, outermost first, and then itself. */
  final List<Section> path;

  /** What stands above its first subsection. */
  final List<Block> blocks = new ArrayList<>();

  final List<Section> children = new ArrayList<>();
  int end;

  private Section(Block heading, List<Section> around, int end) {
    this.heading = heading;
    this.end = end;
    label = Titles.label(heading.title());
    path = Stream.concat(around.stream(), Stream.of(this)).toList();
  }

  /** The whole document, as a section without a title. */
  static Section root(List<Block> blocks, int size) {
    Section root = new Section(new Block(Block.Kind.HEADING, 0, 0, 0, ""), List.of(), size);
    Section open = root;
    for (Block block : blocks) {
      if (block.kind() != Block.Kind.HEADING) {
        open.blocks.add(block);
        continue;
      }
      for (; open.heading.level() >= block.level(); open = open.parent()) {
        open.end = block.start();
      }
      open.children.add(new Section(block, open.path, size));
      open = open.children.getLast();
    }
    return root;
  }

  Section parent() {
    return path.get(Math.max(0, path.size() - 2));
  }

  /** It and all that it holds, in the order of the text. */
  Stream<Section> all() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(Section::all));
  }

  /** The document, its title, or a heading that stands for one since it holds all the rest. */
  boolean isTop() {
    return path.size() == 1
        || (label.kind() == Titles.Kind.NONE
            && parent().isTop()
            && parent().children.getFirst().equals(this)
            && (heading.level() == 1
                || (parent().children.size() == 1 && parent().blocks.isEmpty())));
  }

  /** Whether it lies in troubleshooting, an example or the like. */
  boolean isAside() {
    return path.stream().anyMatch(outer -> !outer.isTop() && Titles.isAside(outer.title()));
  }

  String title() {
    return heading.title();
  }

  int start() {
    return heading.start();
  }

  /** The line after its own {@link #blocks}. */
  int ownEnd() {
    return children.isEmpty() ? end : children.getFirst().start();
  }

  boolean contains(int line) {
    return start() <= line && line < end;
  }
}
