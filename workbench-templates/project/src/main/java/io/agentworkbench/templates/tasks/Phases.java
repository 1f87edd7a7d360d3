package io.agentworkbench.templates.tasks;

import static java.util.stream.Collectors.toSet;

import io.agentworkbench.templates.internal.markdown.Prose;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads what a list says about the order of its phases, such as "Phase 3 depends on Setup". */
final class Phases {
  private static final String PHASE = "(?:phases?|stages?|milestones?|fase|阶段|階段|フェーズ)\\h*";
  private static final Pattern TITLE =
      Pattern.compile(
          "(?i)\\P{L}{0,6}?(?:" + PHASE + "(\\w{1,3})|(\\d{1,3})\\.)\\P{L}*(\\p{L}*).*");
  private static final Pattern NUMBERS =
      Pattern.compile("(?i)" + PHASE + "(\\d{1,3}(?:(?:[\\h,、+&–-]|and){1,6}\\d{1,3}){0,20})");
  private static final Pattern RANGE = Pattern.compile("(\\d+)(?:\\h*[–-]\\h*(\\d+))?");
  private static final Pattern STORY = Pattern.compile("(?i)\\b(?:US|user story\\h*)(\\d{1,3})\\b");
  private static final Pattern ALL_STORIES = Pattern.compile("(?i)\\buser stories\\b");

  /** What follows a dash or a full stop is commentary, as in "- BLOCKS all user stories". */
  private static final Pattern STATEMENT =
      Pattern.compile(
          "(?i)[-*+\\h]*+(.{0,80}?)(?<!not )(?:depends? on|(?:can )?starts? after|依赖于?)(.*?)(?:\\h[-–—]\\h.*|[.;。](?:\\h.*)?)?");

  /** A heading with tasks below it. */
  private record Phase(String group, String number, String name, String story) {}

  private final List<Phase> phases = new ArrayList<>();
  private final Map<String, Set<String>> needs = new HashMap<>();

  Phases(List<String> groups) {
    for (String group : groups) {
      Matcher title = TITLE.matcher(group);
      Matcher story = STORY.matcher(group);
      if (title.matches()) {
        String number = Objects.requireNonNullElse(title.group(1), title.group(2));
        phases.add(new Phase(group, number, title.group(3), story.find() ? story.group(1) : ""));
      }
    }
  }

  /** Takes in a line that belongs to no task, and stands below the heading {@code group}. */
  void read(String line, String group) {
    Matcher said = STATEMENT.matcher(Prose.plain(line));
    if (line.length() > 500 || !said.matches()) {
      return;
    }
    List<Phase> subjects =
        said.group(1).isBlank()
            ? phases.stream().filter(phase -> phase.group().equals(group)).toList()
            : named(said.group(1), phases);
    for (Phase subject : subjects) {
      for (Phase needed : named(said.group(2), phases.subList(0, phases.indexOf(subject)))) {
        if (!subjects.contains(needed)) {
          needs.computeIfAbsent(subject.group(), any -> new HashSet<>()).add(needed.group());
        }
      }
    }
  }

  /** The headings of the phases that must be finished before this one. */
  Set<String> before(String group) {
    return needs.getOrDefault(group, Set.of());
  }

  /**
   * The phases that a text cites by number or story or, failing that, by name among {@code byName}.
   */
  private List<Phase> named(String text, List<Phase> byName) {
    Set<String> numbers = numbers(text);
    Set<String> stories = STORY.matcher(text).results().map(it -> it.group(1)).collect(toSet());
    boolean everyStory = ALL_STORIES.matcher(text).find();
    List<Phase> cited =
        phases.stream()
            .filter(
                phase ->
                    numbers.contains(phase.number())
                        || stories.contains(phase.story())
                        || (everyStory && !phase.story().isEmpty()))
            .toList();
    Set<String> words = Pattern.compile("\\P{L}+").splitAsStream(text).collect(toSet());
    return cited.isEmpty()
        ? byName.stream()
            .filter(phase -> phase.story().isEmpty() && !phase.name().isEmpty())
            .filter(phase -> words.contains(phase.name()))
            .toList()
        : cited;
  }

  private static Set<String> numbers(String text) {
    return NUMBERS
        .matcher(text)
        .results()
        .flatMap(list -> RANGE.matcher(list.group(1)).results())
        .flatMapToInt(
            range ->
                IntStream.rangeClosed(
                    Integer.parseInt(range.group(1)),
                    Integer.parseInt(Objects.requireNonNullElse(range.group(2), range.group(1)))))
        .mapToObj(String::valueOf)
        .collect(toSet());
  }
}
