package io.agentworkbench.templates.markdown.internal.outline;

import static java.util.stream.Collectors.toSet;

import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The steps of a Markdown workflow. Every line of the body is either a step's own or background,
 * which each step sees if it is the whole document's or its own phase's.
 */
public final class Outline {
  private static final int ASIDE_RATIO = 3;
  private static final Pattern NOT_A_WORKFLOW =
      Pattern.compile("(?i)readme(?:\\..*)?|rules|agents|claude|gemini|index");

  /** The lines from {@code start} up to {@code end}, counted from 0. */
  public record Range(int start, int end) {
    public boolean contains(int line) {
      return start <= line && line < end;
    }

    public IntStream lines() {
      return IntStream.range(start, end);
    }
  }

  /**
   * One step.
   *
   * @param line the line of its title
   * @param text all its lines
   * @param core those of its lines that no other step sees
   * @param scope the lines of its phase, or of the document if it has no phase
   */
  public record Step(
      String title, int line, Range text, Range core, Optional<String> phase, Range scope) {}

  private final MarkdownLines lines;
  private final Section root;
  private final Optional<Section> title;
  private final List<Step> steps;
  private final boolean onlyAnAside;

  /** For each line, the innermost section around it that holds steps. */
  private final Section[] audience;

  /** Reads the body of a file, whose name without its extension is {@code stem}. */
  public Outline(MarkdownLines lines, String stem, boolean hasFrontMatter) {
    this.lines = lines;
    root = Section.root(lines);
    title =
        root.children.stream()
            .findFirst()
            .filter(first -> first.heading.level() == 1 && first.label == Titles.Label.NONE);
    List<StepFinder.Found> found = StepFinder.steps(root, lines);
    boolean manual =
        NOT_A_WORKFLOW.matcher(stem).matches()
            || (!hasFrontMatter && title().filter(Titles::isManual).isPresent());
    if (manual && found.stream().noneMatch(Outline::isCalledAStep)) {
      found = List.of();
    }
    onlyAnAside = isAnAside(found);
    steps = found.stream().map(this::step).toList();
    audience = new Section[lines.size()];
    Arrays.fill(audience, root);
    found.stream()
        .flatMap(step -> step.path().stream())
        .distinct()
        .forEach(section -> Arrays.fill(audience, section.start(), section.end, section));
    // What stands under the title is for all, even if phases follow at the title's level.
    title.ifPresent(section -> Collections.replaceAll(Arrays.asList(audience), section, root));
  }

  private static boolean isCalledAStep(StepFinder.Found step) {
    return Titles.label(step.first().title()) == Titles.Label.STEP
        || step.path().stream()
            .anyMatch(
                section ->
                    section.label == Titles.Label.PHASE
                        || (section.heading.level() > 1 && Titles.announcesSteps(section.title())));
  }

  /**
   * Whether the only list is a small part of a document that gives its orders in prose. Running
   * that list would leave the real work to nobody.
   */
  private boolean isAnAside(List<StepFinder.Found> found) {
    List<List<Section>> paths = found.stream().map(StepFinder.Found::path).distinct().toList();
    if (paths.size() != 1 || found.getFirst().first().kind() != Block.Kind.ITEM) {
      return false;
    }
    List<Section> path = paths.getFirst();
    List<Section> around = path.stream().filter(section -> !isTop(section)).toList();
    if (around.isEmpty()
        || around.stream()
            .anyMatch(
                section ->
                    section.label != Titles.Label.NONE || Titles.announcesSteps(section.title()))) {
      return false;
    }
    int elsewhere =
        title.orElse(root).children.stream()
            .filter(section -> !path.contains(section) && !Titles.isBackground(section.title()))
            .mapToInt(section -> section.end - section.start())
            .sum();
    return elsewhere > ASIDE_RATIO * (found.getLast().end() - found.getFirst().first().start());
  }

  private boolean isTop(Section section) {
    return section.equals(root) || title.equals(Optional.of(section));
  }

  /** Whether the document is better given to one agent than run by its {@link #steps}. */
  public boolean hasOnlyAnAside() {
    return onlyAnAside;
  }

  private Step step(StepFinder.Found found) {
    List<Section> inward = found.path().reversed();
    Optional<Section> phase =
        Stream.of(
                inward.stream().filter(section -> section.label == Titles.Label.PHASE),
                inward.stream().filter(section -> section.label != Titles.Label.NONE),
                inward.stream().filter(this::namesAPhase))
            .flatMap(sections -> sections)
            .findFirst();
    Section scope = phase.orElse(root);
    int start = found.first().start();
    return new Step(
        found.first().title(),
        found.first().line(),
        new Range(start, found.end()),
        new Range(start, found.shared()),
        phase.map(Section::title).filter(text -> !text.isBlank()),
        new Range(scope.start(), scope.end));
  }

  private boolean namesAPhase(Section section) {
    return !isTop(section) && !section.isTag() && !Titles.announcesSteps(section.title());
  }

  public Optional<String> title() {
    return title.map(Section::title);
  }

  /** The steps in order; none if the document is not a workflow. */
  public List<Step> steps() {
    return steps;
  }

  /** The whole document as one step. */
  public Step whole(String name) {
    Range all = new Range(0, lines.size());
    return new Step(title().orElse(name), 0, all, all, Optional.empty(), all);
  }

  /** The lines that a step sees besides its own, given the steps that make a call. */
  public int[] background(Step step, List<Step> calls) {
    boolean[] hidden = new boolean[lines.size()];
    calls.forEach(other -> Arrays.fill(hidden, other.core().start(), other.core().end(), true));
    return IntStream.range(0, lines.size())
        .filter(
            line ->
                !hidden[line]
                    && !step.text().contains(line)
                    && audience[line].contains(step.line()))
        .toArray();
  }

  /**
   * The lines such as "## Step 5" that are code, which most often means that a fence above them is
   * one too many.
   */
  public List<Integer> headingsInCode() {
    List<String> titles =
        steps.stream()
            .flatMap(step -> Stream.concat(Stream.of(step.title()), step.phase().stream()))
            .toList();
    Set<String> labels = titles.stream().map(Outline::upToNumber).collect(toSet());
    Set<String> words = labels.stream().map(label -> label.replaceAll("\\d", "")).collect(toSet());
    return lines.fences().stream()
        .filter(fence -> fence.language().isEmpty())
        .flatMapToInt(fence -> IntStream.range(fence.start(), fence.end()))
        .filter(line -> lines.raw(line).startsWith("##"))
        .filter(
            line -> {
              String label = upToNumber(lines.raw(line).replaceFirst("#+\\h*", ""));
              return Titles.label(label) != Titles.Label.NONE
                  && !labels.contains(label)
                  && words.contains(label.replaceAll("\\d", ""));
            })
        .boxed()
        .toList();
  }

  private static String upToNumber(String title) {
    return title.replaceFirst("(?s)^(\\D*+\\d+).*", "$1");
  }

  /** The first line of each section's numbered list that is background and not steps. */
  public List<Integer> listsNotRun() {
    return listsNotRun(root).sorted().toList();
  }

  private Stream<Integer> listsNotRun(Section section) {
    Stream<Integer> own =
        section.blocks.stream()
            .map(Section.Span::block)
            .filter(block -> block.kind() == Block.Kind.ITEM)
            .map(Block::line)
            .filter(line -> steps.stream().noneMatch(step -> step.text().contains(line)))
            .limit(1);
    return Stream.concat(own, section.children.stream().flatMap(this::listsNotRun));
  }
}
