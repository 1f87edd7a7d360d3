package io.agentworkbench.templates.markdown.internal.run;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import io.agentworkbench.templates.internal.text.Document;
import io.agentworkbench.templates.internal.text.Texts;
import io.agentworkbench.templates.markdown.internal.outline.Outline;
import io.agentworkbench.templates.skills.SkillFile;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the prompt of each step. It holds nothing that is only known at run time. */
final class Prompts {
  private final Document form = Texts.bundled().form("markdown/step");
  private final BitSet inSteps = new BitSet();
  private final String location;
  private final String header;
  private final MarkdownLines lines;
  private final Outline outline;
  private final CitedSkills skills;
  private final List<Outline.Step> steps;
  private final List<Outline.Step> calling;

  /** Of the {@code steps}, those that are not {@code calling} only name a skill. */
  Prompts(
      String location,
      String header,
      MarkdownLines lines,
      Outline outline,
      CitedSkills skills,
      List<Outline.Step> steps,
      List<Outline.Step> calling) {
    this.location = location;
    this.header = header.strip();
    this.lines = lines;
    this.outline = outline;
    this.skills = skills;
    this.steps = steps;
    this.calling = calling;
    steps.forEach(step -> inSteps.set(step.text().start(), step.text().end()));
  }

  /** The lines whose skills a step has. One that is named above the steps is meant for them too. */
  int[] inForce(Outline.Step step) {
    return IntStream.concat(
            IntStream.of(outline.background(step, calling))
                .filter(line -> line < step.line() && !inSteps.get(line)),
            steps.stream()
                .filter(other -> other.line() <= step.line() && other.scope().contains(step.line()))
                .flatMapToInt(other -> other.text().lines()))
        .sorted()
        .toArray();
  }

  String of(Outline.Step step, List<String> promised) {
    int[] background = outline.background(step, calling);
    int[] inForce = inForce(step);
    List<SkillFile> inlined = skills.installed(IntStream.of(inForce)).toList();
    Stream<SkillFile> mentioned =
        Stream.concat(
                skills.installed(IntStream.of(background)),
                inlined.stream().flatMap(skill -> skills.nested(skill).installed().stream()))
            .filter(skill -> !inlined.contains(skill) && skill.modelInvocable())
            .distinct();
    return form.render(
            ImmutableMap.<String, Object>builder()
                .put("file", location)
                .put("whole", outline.steps().isEmpty())
                .put("header", header)
                .put("skills", inlined.stream().map(skills::load).toList())
                .put(
                    "mentioned",
                    mentioned
                        .map(skill -> Map.of("name", skill.name(), "file", skill.file().toString()))
                        .toList())
                .put("workflows", skills.workflows(IntStream.of(inForce)))
                .put("missing", skills.missing(IntStream.of(inForce)))
                .put("background", text(IntStream.of(background)))
                .put("step", text(step.text().lines()))
                .put("first", step.equals(calling.getFirst()) && outline.opensWithWork())
                .put("last", step.equals(calling.getLast()) && !outline.steps().isEmpty())
                .put("files", promised)
                .buildOrThrow())
        .strip();
  }

  String text(IntStream lineNumbers) {
    return lineNumbers
        .mapToObj(lines::raw)
        .dropWhile(String::isBlank)
        .collect(joining("\n"))
        .stripTrailing();
  }
}
