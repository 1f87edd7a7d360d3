package io.agentworkbench.templates.markdown.internal.outline;

import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the steps of a document that is unmistakably one sequence. In any doubt it finds none, or
 * larger ones: an agent that sees more of the text can still tell what to do with it.
 */
final class StepFinder {
  /** A step starts at a heading or an item, which stands {@code in} a section. */
  record Found(Block first, int end, Section in) {}

  private final Section root;
  private final MarkdownLines lines;
  private final String about;
  private final boolean manual;

  /** The file's {@code stem} and {@code description} may say what it is. */
  StepFinder(Section root, MarkdownLines lines, String stem, String description) {
    this.root = root;
    this.lines = lines;
    List<String> titles = root.all().filter(Section::isTop).map(Section::title).toList();
    about = description + "\n" + String.join("\n", titles);
    manual = Titles.isReference(stem) || titles.stream().anyMatch(Titles::isReference);
  }

  /** The most explicit form that the document has decides. */
  List<Found> steps() {
    List<Section> worded = outermost(root, StepFinder::isWorded);
    if (worded.size() > 1) {
      return counted(worded, true);
    }
    List<List<Found>> lists = lists();
    List<List<Found>> announced = lists.stream().filter(this::isCalledSteps).toList();
    if (announced.size() == 1) {
      boolean choice = Titles.offersAChoice(leadIn(announced.getFirst().getFirst()));
      return choice ? List.of() : accepted(announced.getFirst(), true);
    }
    List<Section> numbered = outermost(root, it -> it.label.kind() == Titles.Kind.NUMBER);
    if (numbered.size() > 1) {
      return counted(
          numbered, numbered.stream().allMatch(it -> Titles.isSteps(it.parent().title())));
    }
    List<Section> called = outermost(root, it -> Titles.isSteps(it.title()));
    if (called.size() == 1 && announced.isEmpty()) {
      Section steps = called.getFirst();
      List<Found> parts = steps.children.stream().map(StepFinder::whole).toList();
      return accepted(parts.isEmpty() ? items(steps, Block.Kind.BULLET) : parts, false);
    }
    return lists.size() == 1 ? accepted(lists.getFirst(), false) : List.of();
  }

  private static boolean isWorded(Section section) {
    return section.label.kind() == Titles.Kind.STEP || section.label.kind() == Titles.Kind.PHASE;
  }

  private static List<Section> outermost(Section section, Predicate<Section> wanted) {
    return section.children.stream()
        .filter(child -> !child.isAside())
        .flatMap(child -> wanted.test(child) ? Stream.of(child) : outermost(child, wanted).stream())
        .toList();
  }

  /** Headings that count up once. "2a" and "2b" may be alternatives, and so are one step. */
  private List<Found> counted(List<Section> headings, boolean explicit) {
    List<Found> steps = new ArrayList<>();
    List<Found> fine = new ArrayList<>();
    Titles.Label last = new Titles.Label(Titles.Kind.NONE, 0, "");
    for (Section section : headings) {
      int gap = section.label.number() - last.number();
      boolean variant = section.label.text().equals(last.text());
      boolean moved = variant && !section.parent().equals(steps.getLast().in());
      if (gap < 0 || gap > 1 || moved) {
        return List.of();
      }
      if (variant) {
        Found first = steps.removeLast();
        fine.removeIf(step -> step.first().start() >= first.first().start());
        steps.add(new Found(first.first(), section.end, first.in()));
        fine.add(steps.getLast());
      } else {
        steps.add(whole(section));
        fine.addAll(
            section.label.kind() == Titles.Kind.PHASE ? within(section) : List.of(whole(section)));
      }
      last = section.label;
    }
    // A numbered aside in their midst shows that the numbers count chapters.
    boolean chapters =
        headings.getFirst().parent().children.stream()
            .filter(it -> it.label.kind() == Titles.Kind.NUMBER && it.isAside())
            .anyMatch(
                it -> !isWorded(headings.getFirst()) && it.start() < headings.getLast().start());
    return steps.size() < 2 || chapters || accepted(steps, explicit).isEmpty()
        ? List.of()
        : joined(fine);
  }

  /** A phase is divided only if it holds its steps and, above them, at most a remark. */
  private List<Found> within(Section phase) {
    List<Found> parts = items(phase, Block.Kind.ITEM);
    if (!phase.children.isEmpty()) {
      boolean steps =
          parts.isEmpty()
              && phase.children.stream().allMatch(it -> it.label.kind() == Titles.Kind.STEP);
      parts =
          steps
                  && phase.children.stream().map(it -> it.label.text()).distinct().count()
                      == phase.children.size()
              ? phase.children.stream().map(StepFinder::whole).toList()
              : List.of();
    }
    int first = parts.isEmpty() ? phase.end : parts.getFirst().first().start();
    boolean plain =
        !parts.isEmpty()
            && divided(parts).size() == 1
            && phase.blocks.stream()
                .allMatch(
                    it ->
                        it.start() >= first
                            || it.kind() == Block.Kind.PARAGRAPH
                            || it.kind() == Block.Kind.QUOTE)
            && !isLedIn(parts.getFirst())
            && !areOtherThanOrders(parts);
    return plain ? parts : List.of(new Found(phase.heading, phase.end, phase));
  }

  /** The numbered lists outside the asides. One that counts on is still the same list. */
  private List<List<Found>> lists() {
    return divided(root.all().flatMap(it -> items(it, Block.Kind.ITEM).stream()).toList()).stream()
        .filter(list -> !list.getFirst().in().isAside())
        .filter(list -> !Titles.isAside(leadIn(list.getFirst())) || isCalledSteps(list))
        .toList();
  }

  private static List<List<Found>> divided(List<Found> items) {
    List<List<Found>> lists = new ArrayList<>();
    for (Found item : items) {
      int index =
          Collections.binarySearch(
              item.in().blocks, item.first(), Comparator.comparingInt(Block::line));
      boolean adjacent =
          index > 0
              && List.of(Block.Kind.ITEM, Block.Kind.CODE)
                  .contains(item.in().blocks.get(index - 1).kind());
      if (lists.isEmpty()
          || (!adjacent && item.first().title().matches("\\D*[01](?![.-]?\\d).*"))) {
        lists.add(new ArrayList<>());
      }
      lists.getLast().add(item);
    }
    return lists;
  }

  private boolean isCalledSteps(List<Found> list) {
    Found first = list.getFirst();
    return Titles.isSteps(leadIn(first))
        || (Titles.isSteps(first.in().title())
            && (!isLedIn(first) || divided(items(first.in(), Block.Kind.ITEM)).size() == 1));
  }

  /** The steps if nothing speaks against them and, unless they are explicit, something for them. */
  private List<Found> accepted(List<Found> steps, boolean explicit) {
    if (steps.isEmpty()) {
      return steps;
    }
    Found first = steps.getFirst();
    boolean spread = !first.in().equals(steps.getLast().in());
    // Under a heading that says neither, they may be one way of several, in any language.
    boolean placed =
        steps.stream()
            .flatMap(step -> step.in().path.stream())
            .filter(outer -> !outer.isTop())
            .map(Section::title)
            .allMatch(
                title -> !Titles.offersAChoice(title) && (spread || Titles.namesASequence(title)));
    if (!placed || explicit) {
      return placed ? joined(steps) : List.of();
    }
    long own = length(first.first().start(), steps.getLast().end());
    long elsewhere =
        root.all()
                .filter(it -> !it.isAside())
                .mapToLong(it -> length(it.start(), it.ownEnd()))
                .sum()
            - own;
    boolean named =
        Titles.namesASequence(leadIn(first))
            || (!isLedIn(first)
                && (Titles.namesASequence(about + "\n" + first.in().title())
                    || (first.first().kind() == Block.Kind.ITEM && !spread)));
    // Commands alone do not show a sequence: they may be "Start", "Stop" and "Wipe the data".
    var text = new Outline.Range(first.first().start(), steps.getLast().end());
    boolean marked = Commands.unasked(lines, text);
    // A list that is a small part of the text is an overview of it, or a detail.
    return !manual && (named || marked) && elsewhere <= 2 * own + 2 && !areOtherThanOrders(steps)
        ? joined(steps)
        : List.of();
  }

  private boolean areOtherThanOrders(List<Found> steps) {
    return Titles.offersAChoice(leadIn(steps.getFirst()))
        || areVariants(steps)
        || steps.stream()
            .map(step -> step.first().title())
            .allMatch(it -> it.matches(".*[?？]|.*\\]\\(#.*"))
        || steps.stream()
                .map(step -> step.first().title().replaceFirst("(?s)(.{0,40}).*", "$1"))
                .filter(Titles::offersAChoice)
                .count()
            > (steps.size() > 4 ? 1 : 0);
  }

  /** Headings that all start alike, as "Deploy the site" and "Deploy the API", vary one thing. */
  private static boolean areVariants(List<Found> steps) {
    List<String> headings =
        steps.stream()
            .map(
                step ->
                    step.first().kind() == Block.Kind.HEADING ? step.first() : step.in().heading)
            .map(Block::title)
            .filter(title -> !Titles.opensWithLabel(title))
            .distinct()
            .map(title -> title.replaceFirst("^\\P{L}*(\\S*).*", "$1"))
            .toList();
    return headings.size() > 1 && headings.stream().distinct().count() == 1;
  }

  private long length(int start, int end) {
    return IntStream.range(start, end).filter(line -> !lines.prose(line).isBlank()).count();
  }

  /** Whether a line such as "Look for:" makes a list the parts of one order. */
  private boolean isLedIn(Found first) {
    String line = leadIn(first);
    return line.matches("(?s).*[:：][*_\\h]*|\\*\\*.*\\*\\*") && !Titles.namesASequence(line);
  }

  /** The last line of the paragraph above a step, if one stands there. */
  private String leadIn(Found first) {
    List<Block> above =
        first.in().blocks.stream().filter(it -> it.start() < first.first().start()).toList();
    if (above.isEmpty() || above.getLast().kind() != Block.Kind.PARAGRAPH) {
      return "";
    }
    return IntStream.range(
            above.getLast().line(), Math.min(first.first().start(), first.in().ownEnd()))
        .mapToObj(line -> lines.prose(line).strip())
        .filter(line -> !line.isEmpty() && !line.startsWith("//"))
        .reduce("", (earlier, later) -> later);
  }

  /** What stands between two steps is part of the first, so that somebody does it. */
  private static List<Found> joined(List<Found> steps) {
    List<Found> all = new ArrayList<>(steps);
    for (int i = 1; i < steps.size(); i++) {
      Found step = steps.get(i - 1);
      int end =
          steps.get(i).in().path.stream()
              .filter(outer -> !outer.contains(step.first().start()))
              .mapToInt(Section::start)
              .findFirst()
              .orElse(steps.get(i).first().start());
      all.set(i - 1, new Found(step.first(), end, step.in()));
    }
    return all;
  }

  private static Found whole(Section section) {
    return new Found(section.heading, section.end, section.parent());
  }

  private static List<Found> items(Section section, Block.Kind kind) {
    List<Block> items = section.blocks.stream().filter(block -> block.kind() == kind).toList();
    return IntStream.range(0, items.size())
        .mapToObj(
            i ->
                new Found(
                    items.get(i),
                    i + 1 < items.size() ? items.get(i + 1).start() : section.ownEnd(),
                    section))
        .toList();
  }
}
