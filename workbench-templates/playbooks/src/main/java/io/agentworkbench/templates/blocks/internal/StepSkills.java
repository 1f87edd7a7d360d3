package io.agentworkbench.templates.blocks.internal;

import com.google.common.collect.ImmutableSetMultimap;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.templates.skills.SearchPath;
import io.agentworkbench.templates.skills.SkillFile;
import io.agentworkbench.templates.skills.Skills;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The skills that suit each step of the ready-made workflows, as far as they are installed. */
public record StepSkills(Map<String, Installed> byName) {
  /** The steps go by the names of their prompts. */
  private static final ImmutableSetMultimap<String, String> SUITED =
      ImmutableSetMultimap.<String, String>builder()
          .putAll("brainstorming", "everyday/brainstorm", "everyday/problem", "spec/clarify")
          .putAll(
              "writing-plans",
              "develop/plan",
              "everyday/design",
              "everyday/propose",
              "spec/design",
              "spec/tasks")
          .putAll("dispatching-parallel-agents", "build/plan", "swarm/split")
          .putAll(
              "test-driven-development",
              "develop/implement",
              "everyday/write-test",
              "everyday/implement",
              "build/develop",
              "swarm/work",
              "goal/work")
          .putAll(
              "systematic-debugging",
              "develop/diagnose",
              "everyday/diagnose",
              "everyday/debug",
              "everyday/fix",
              "everyday/repair",
              "build/fix",
              "swarm/mend")
          .putAll("receiving-code-review", "develop/fix", "build/fix", "build/mend")
          .putAll(
              "verification-before-completion",
              "develop/test",
              "develop/assess",
              "everyday/verify",
              "everyday/take-stock",
              "build/qa")
          .putAll(
              "code-review",
              "develop/review",
              "everyday/review",
              "build/review",
              "swarm/reconcile",
              "goal/review")
          .build()
          .inverse();

  /**
   * A skill that was found.
   *
   * @param skills it and then those that it calls on, which some runtimes would not load
   * @param skipped those that it calls on and that are not installed
   */
  public record Installed(List<Skill> skills, List<String> skipped) {}

  /**
   * Looks for these and every step's skills in the workspace, and then elsewhere.
   *
   * @throws WorkbenchException if one of the {@code further} has a restriction that cannot be kept
   */
  public static StepSkills find(Path root, SearchPath elsewhere, Collection<String> further) {
    List<Skills> catalogs =
        List.of(Skills.load(SearchPath.empty().withProject(root)), Skills.load(elsewhere));
    Map<String, Installed> found = new TreeMap<>();
    for (String name :
        Stream.concat(SUITED.values().stream(), further.stream()).distinct().toList()) {
      try {
        find(name, catalogs).ifPresent(skill -> found.put(name, skill));
      } catch (WorkbenchException cannotBeKept) {
        // A step goes without a skill that nobody has asked for.
        if (further.contains(name)) {
          throw cannotBeKept;
        }
      }
    }
    return new StepSkills(found);
  }

  /**
   * The installed skills that suit the step with this prompt, by the names that it gives them.
   * Nobody has asked for these, so they change no step's terms: they grant no command, and one that
   * denies a tool is left out.
   */
  public Map<String, Installed> suiting(String prompt) {
    Map<String, Installed> suiting = new TreeMap<>();
    for (String name : SUITED.get(prompt)) {
      get(name)
          .filter(found -> found.skills().stream().allMatch(it -> it.deniedTools().isEmpty()))
          .ifPresent(found -> suiting.put(name, withoutGrants(found)));
    }
    return suiting;
  }

  /** The same for an agent, with those that they call on. */
  public List<Skill> of(String prompt) {
    return suiting(prompt).values().stream()
        .flatMap(found -> found.skills().stream())
        .distinct()
        .toList();
  }

  private static Installed withoutGrants(Installed found) {
    return new Installed(
        found.skills().stream()
            .map(skill -> new Skill(skill.name(), skill.instructions(), skill.folder()))
            .toList(),
        found.skipped());
  }

  public Optional<Installed> get(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  private static Optional<Installed> find(String name, List<Skills> catalogs) {
    for (Skills catalog : catalogs) {
      Optional<SkillFile> found = catalog.find(name);
      if (found.isPresent()) {
        Skills.Nested nested = catalog.nested(found.get());
        List<Skill> all =
            Stream.concat(found.stream(), nested.installed().stream())
                .map(SkillFile::load)
                .toList();
        return Optional.of(new Installed(all, nested.missing()));
      }
    }
    return Optional.empty();
  }
}
