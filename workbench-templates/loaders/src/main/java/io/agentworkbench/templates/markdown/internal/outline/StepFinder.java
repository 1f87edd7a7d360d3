package io.agentworkbench.templates.markdown.internal.outline;

import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import io.agentworkbench.templates.internal.markdown.Prose;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the steps among the sections. A numbered list is steps unless a title says otherwise, since
 * running one item too many shows in the result and leaving one out does not.
 */
final class StepFinder {
  /**
   * The lines of a step.
   *
   * @param shared where the text starts that closes its section, which the other steps see too
   * @param path the sections that it stands in, outermost first
   */
  record Found(Block first, int shared, int end, List<Section> path) {}

  private final MarkdownLines lines;
  private final boolean lastResort;
  private final Map<Section, List<Found>> found = new HashMap<>();

  private StepFinder(MarkdownLines lines, boolean lastResort) {
    this.lines = lines;
    this.lastResort = lastResort;
  }

  static List<Found> steps(Section root, MarkdownLines lines) {
    List<Found> steps = new StepFinder(lines, false).within(List.of(root));
    return steps.isEmpty()
        ? new StepFinder(lines, true).within(List.of(root))
        : withoutStrayLists(steps);
  }

  /**
   * Where headings say "Step 1" and "Step 2", a list before or after them all is about something
   * else.
   */
  private static List<Found> withoutStrayLists(List<Found> steps) {
    if (steps.stream().filter(step -> label(step) == Titles.Label.STEP).count() < 2) {
      return steps;
    }
    List<Found> numbered =
        steps.stream()
            .filter(
                step ->
                    label(step) != Titles.Label.NONE
                        || step.path().stream()
                            .anyMatch(section -> section.label != Titles.Label.NONE))
            .toList();
    return steps.subList(
        steps.indexOf(numbered.getFirst()), steps.lastIndexOf(numbered.getLast()) + 1);
  }

  private static Titles.Label label(Found step) {
    return step.first().kind() == Block.Kind.HEADING
        ? Titles.label(step.first().title())
        : Titles.Label.NONE;
  }

  /** The steps within the last section of the path; none if it holds only prose. */
  private List<Found> within(List<Section> path) {
    Section section = path.getLast();
    List<Found> known = found.get(section);
    if (known != null) {
      return known;
    }
    List<Found> steps = new ArrayList<>(belowHeadings(path));
    List<Found> items = items(path, Block.Kind.ITEM);
    if (!isPreamble(items, section)) {
      steps.addAll(items);
    }
    if (steps.isEmpty() && announcesSteps(section)) {
      steps.addAll(items(path, Block.Kind.BULLET));
    }
    steps.sort(Comparator.comparingInt(step -> step.first().start()));
    found.put(section, steps);
    return steps;
  }

  /**
   * A list above the numbered headings gives rules or contents, unless their lists count on from
   * it.
   */
  private static boolean isPreamble(List<Found> items, Section section) {
    List<Section> numbered =
        section.children.stream().filter(child -> child.label != Titles.Label.NONE).toList();
    return (numbered.size() > 1 && !countsOn(numbered.getFirst()))
        || items.stream().allMatch(item -> item.first().title().contains("](#"));
  }

  private static boolean countsOn(Section section) {
    return section.blocks.stream()
        .map(Section.Span::block)
        .filter(block -> block.kind() == Block.Kind.ITEM)
        .limit(1)
        .anyMatch(item -> !restarts(item));
  }

  private static boolean restarts(Block item) {
    return item.title().matches("\\D*[01]\\D.*");
  }

  private List<Found> belowHeadings(List<Section> path) {
    List<Section> children = path.getLast().children;
    Set<Titles.Label> divided = dividedLabels(path);
    List<Found> steps = new ArrayList<>();
    List<Section> prose = new ArrayList<>();
    // Under a heading such as "Steps", unnumbered headings are the steps, unless a list is.
    boolean announced =
        announcesSteps(path.getLast())
            && items(path, Block.Kind.ITEM).isEmpty()
            && children.stream().allMatch(child -> child.label == Titles.Label.NONE);
    for (Section child : withoutAppendices(path)) {
      List<Found> own = of(child, path, divided.contains(child.label));
      if (!own.isEmpty()) {
        // Prose between two sections with steps is a step too; before and after them, it is not.
        prose.forEach(between -> steps.add(whole(between, path)));
        prose.clear();
        steps.addAll(own);
      } else if ((announced || !steps.isEmpty()) && !Titles.isBackground(child.title())) {
        prose.add(child);
      }
    }
    // After a lone "Step 0", the author has merely stopped counting.
    if (announced || (steps.size() == 1 && label(steps.getFirst()) == Titles.Label.STEP)) {
      prose.forEach(rest -> steps.add(whole(rest, path)));
    }
    return steps;
  }

  /**
   * Once an author has counted through the steps, or closed the section called "Steps", a list that
   * starts again from 1 is a summary, advice or another procedure, whatever its heading is called.
   */
  private List<Section> withoutAppendices(List<Section> path) {
    List<Section> children = path.getLast().children;
    boolean counted = children.stream().filter(Section::isNumbered).count() > 1;
    int end = 0;
    for (int i = 0; i < children.size(); i++) {
      Section child = children.get(i);
      if ((counted && child.isNumbered()) || holdsAllSteps(plus(path, child))) {
        end = i + 1;
      }
    }
    return end == 0
        ? children
        : Stream.concat(
                children.stream().limit(end),
                children.stream().skip(end).filter(StepFinder::goesOn))
            .toList();
  }

  private boolean holdsAllSteps(List<Section> path) {
    Section section = path.getLast();
    return announcesSteps(section)
        && !Titles.isBackground(section.title())
        && within(path).size() > 1
        && (Titles.announcesAllSteps(section.title())
            || section.children.stream().anyMatch(Section::isNumbered));
  }

  private static boolean goesOn(Section section) {
    return section.label != Titles.Label.NONE
        || announcesSteps(section)
        || Titles.isClosingWork(section.title())
        || countsOn(section)
        || section.children.stream()
            .filter(Section::isNumbered)
            .limit(1)
            .anyMatch(first -> first.label != Titles.Label.NUMBER || !restarts(first.heading));
  }

  private static boolean announcesSteps(Section section) {
    return Titles.announcesSteps(section.title()) && section.heading.level() != 1;
  }

  /**
   * The labels whose headings are phases here, as most of them hold steps. Where only a few do, as
   * when one of nine numbered headings has a list, each heading is one step.
   */
  private Set<Titles.Label> dividedLabels(List<Section> path) {
    Map<Titles.Label, Integer> votes = new EnumMap<>(Titles.Label.class);
    for (Section child : path.getLast().children) {
      if (child.label != Titles.Label.NONE && !Titles.isBackground(child.title())) {
        votes.merge(child.label, within(plus(path, child)).isEmpty() ? -1 : 1, Integer::sum);
      }
    }
    votes.values().removeIf(margin -> margin <= 0);
    return votes.keySet();
  }

  private List<Found> of(Section section, List<Section> parent, boolean divided) {
    List<Section> path = plus(parent, section);
    boolean background = Titles.isBackground(section.title()) && !countsOn(section);
    if (section.label == Titles.Label.NONE) {
      boolean title =
          section.heading.level() == 1 && parent.getFirst().children.getFirst().equals(section);
      boolean tried = title || (lastResort && Titles.mayHoldSteps(section.title()));
      return background && !tried ? List.of() : within(path);
    }
    if (background && divided) {
      return List.of();
    }
    boolean numberedHeadings = section.children.stream().filter(Section::isNumbered).count() > 1;
    boolean split =
        numberedHeadings
            || switch (section.label) {
              case PHASE -> divided || !items(path, Block.Kind.ITEM).isEmpty();
              case NUMBER -> divided && !section.isInformal();
              case STEP, NONE -> false;
            };
    if (!split || within(path).isEmpty()) {
      return List.of(whole(section, section.label == Titles.Label.PHASE ? path : parent));
    }
    List<Found> steps = new ArrayList<>(within(path));
    int first = steps.getFirst().first().start();
    if (lines.fences().stream()
        .anyMatch(
            fence ->
                section.contains(fence.start())
                    && fence.start() < first
                    && Commands.isShell(fence.language()))) {
      // Commands above the first step would otherwise be shown to every step and run by none.
      steps.addFirst(new Found(section.heading, first, first, path));
    }
    return steps;
  }

  private static Found whole(Section section, List<Section> path) {
    return new Found(section.heading, section.end, section.end, path);
  }

  /** The section's own list items, each with the blocks up to the next. */
  private List<Found> items(List<Section> path, Block.Kind kind) {
    List<Section.Span> blocks = path.getLast().blocks;
    List<Found> items = new ArrayList<>();
    boolean numbered = path.getLast().label != Titles.Label.NONE;
    boolean background = false;
    for (int i = 0; i < blocks.size(); i++) {
      Block block = blocks.get(i).block();
      if (block.kind() == Block.Kind.PARAGRAPH
          && i + 1 < blocks.size()
          && blocks.get(i + 1).block().kind() == kind) {
        // A list that counts on is still the same list, whatever note interrupts it.
        boolean restarts = items.isEmpty() || restarts(blocks.get(i + 1).block());
        background =
            restarts
                && (introducesBackground(blocks.get(i))
                    || (numbered && introducesContents(blocks.subList(i, blocks.size()))));
      } else if (block.kind() == kind && !background) {
        items.add(item(blocks, i, path));
      }
    }
    return items;
  }

  private Found item(List<Section.Span> blocks, int index, List<Section> path) {
    Block first = blocks.get(index).block();
    int next = index + 1;
    while (next < blocks.size()
        && blocks.get(next).block().kind() != first.kind()
        && blocks.get(next - 1).end() == blocks.get(next).block().start()) {
      next++;
    }
    int end = blocks.get(next - 1).end();
    boolean listGoesOn =
        next < blocks.size()
            && !restarts(blocks.get(next).block())
            && blocks.get(next).block().start() == end;
    for (int i = index + 1; i < next && !listGoesOn; i++) {
      Block block = blocks.get(i).block();
      boolean leadsToCode = i + 1 < next && blocks.get(i + 1).block().kind() == Block.Kind.CODE;
      if (block.kind() == Block.Kind.RULE
          || (block.kind() == Block.Kind.PARAGRAPH
              && (!leadsToCode || introducesBackground(blocks.get(i))))) {
        return new Found(first, block.start(), end, path);
      }
    }
    return new Found(first, end, end, path);
  }

  /** Whether a paragraph is the order, and the list below it only its parts or its questions. */
  private boolean introducesContents(List<Section.Span> paragraphAndRest) {
    String line = Prose.plain(lastLine(paragraphAndRest.getFirst()));
    Block.Kind kind = paragraphAndRest.get(1).block().kind();
    return line.matches(".*[:：]")
        && (Titles.introducesContents(line)
            || paragraphAndRest.stream()
                .skip(1)
                .map(Section.Span::block)
                .takeWhile(block -> block.kind() == kind)
                .allMatch(item -> item.title().matches(".*[?？]")));
  }

  private String lastLine(Section.Span paragraph) {
    int last = paragraph.end() - 1;
    while (last > paragraph.block().line() && lines.prose(last).matches("\\h*(?://.*)?")) {
      last--;
    }
    return lines.prose(last).strip();
  }

  /** A line such as "**Rules**" or "If this fails:". */
  private boolean introducesBackground(Section.Span paragraph) {
    String line = lastLine(paragraph);
    boolean caption = line.matches("\\*\\*[^*]{1,60}\\*\\*[:：]?|.{1,40}[:：]");
    // "When asked to deploy:" opens many a workflow.
    return caption && Titles.isBackground(Prose.plain(line)) && !line.matches("(?i)\\W*when\\b.*");
  }

  private static List<Section> plus(List<Section> path, Section section) {
    return Stream.concat(path.stream(), Stream.of(section)).toList();
  }
}
