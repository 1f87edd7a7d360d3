package io.agentworkbench.templates.markdown.internal.outline;

import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The steps of a Markdown workflow. Every line of the body is either a step's own or background,
 * which each step sees if it is the whole document's or its own phase's.
 */
public final class Outline {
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
  private final List<Block> blocks;
  private final Section root;
  private final List<Step> steps;

  /** Reads the body of a file, whose name without its extension is {@code stem}. */
  public Outline(MarkdownLines lines, String stem, String description) {
    this.lines = lines;
    blocks = Blocks.of(lines);
    root = Section.root(blocks, lines.size());
    List<StepFinder.Found> found =
        lines.unclosed().isEmpty() && headingsInCode().isEmpty()
            ? new StepFinder(root, lines, stem, description).steps()
            : List.of();
    steps = found.stream().map(step -> step(step, found)).toList();
  }

  private Step step(StepFinder.Found found, List<StepFinder.Found> all) {
    Section in = found.in();
    boolean phase =
        !in.isTop()
            && (in.label.kind() != Titles.Kind.NONE
                || !all.getFirst().in().equals(all.getLast().in()));
    int start = found.first().start();
    return new Step(
        found.first().title(),
        found.first().line(),
        new Range(start, found.end()),
        new Range(start, found.end() < in.ownEnd() ? found.end() : closingText(found)),
        Optional.of(in.title()).filter(title -> phase),
        phase ? new Range(in.start(), in.end) : new Range(0, lines.size()));
  }

  /** Where the prose starts that follows a list, and that is meant for all its items. */
  private int closingText(StepFinder.Found last) {
    List<Block> rest = last.in().blocks;
    for (int i = rest.indexOf(last.first()) + 1; i > 0 && i < rest.size(); i++) {
      boolean leadsToCode = i + 1 < rest.size() && rest.get(i + 1).kind() == Block.Kind.CODE;
      if (rest.get(i).kind() == Block.Kind.RULE
          || (rest.get(i).kind() == Block.Kind.PARAGRAPH && !leadsToCode)) {
        return rest.get(i).start();
      }
    }
    return last.end();
  }

  public Optional<String> title() {
    return root.children.stream()
        .findFirst()
        .filter(first -> first.heading.level() == 1 && first.isTop())
        .map(Section::title);
  }

  /** The steps in order; none unless the document is unmistakably one sequence. */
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
    steps.stream()
        .map(Step::scope)
        .filter(scope -> !scope.contains(step.line()))
        .forEach(scope -> Arrays.fill(hidden, scope.start(), scope.end(), true));
    return IntStream.range(0, lines.size())
        .filter(line -> !hidden[line] && !step.text().contains(line))
        .toArray();
  }

  /** A range cut at each heading and numbered item, which is as far as a marker reaches. */
  public List<Range> parts(Range range) {
    int[] cuts =
        IntStream.concat(
                IntStream.of(range.start(), range.end()),
                blocks.stream()
                    .filter(it -> it.kind() == Block.Kind.HEADING || it.kind() == Block.Kind.ITEM)
                    .mapToInt(Block::start)
                    .filter(range::contains))
            .distinct()
            .sorted()
            .toArray();
    return IntStream.range(1, cuts.length).mapToObj(i -> new Range(cuts[i - 1], cuts[i])).toList();
  }

  /** Lines such as "## Step 5" in plain code, which most often means one fence too many. */
  public List<Integer> headingsInCode() {
    return lines.fences().stream()
        .filter(fence -> fence.language().isEmpty())
        .flatMapToInt(fence -> IntStream.range(fence.start(), fence.end()))
        .filter(line -> lines.raw(line).startsWith("##") && Titles.opensWithLabel(lines.raw(line)))
        .boxed()
        .toList();
  }

  /** The first line of each section's numbered list that is background and not steps. */
  public List<Integer> listsNotRun() {
    return root.all()
        .flatMap(
            section ->
                section.blocks.stream()
                    .filter(block -> block.kind() == Block.Kind.ITEM)
                    .map(Block::line)
                    .filter(line -> steps.stream().noneMatch(step -> step.text().contains(line)))
                    .limit(1))
        .toList();
  }

  /** Whether commands or a numbered list stand above the first step. */
  public boolean opensWithWork() {
    int first = steps.isEmpty() ? 0 : steps.getFirst().line();
    return listsNotRun().stream().anyMatch(line -> line < first)
        || lines.fences().stream()
            .anyMatch(fence -> fence.start() < first && Commands.isShell(fence.language()));
  }
}
