package io.agentworkbench.engine.internal.interpreter;

import com.google.common.collect.Iterables;
import io.agentworkbench.Action;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.run.Failure;
import io.agentworkbench.spi.ToolSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The Java tools of one agent: its step's and its role's.
 *
 * @param forSkills those among them that only stand in for a runtime's own skills
 */
record Toolbox(Map<String, Tool> tools, int maxTurns, List<String> forSkills) {
  private static final Toolbox EMPTY = new Toolbox(Map.of(), 0, List.of());

  /** Providers take 64 characters, and agent programs put 16 in front. */
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][\\w-]{0,47}");

  /** Without an action, it is the host's tool of that name. */
  record Tool(ToolFacts facts, @Nullable Action<?, ?> action) {}

  /** For a call that is about to be made. Not every step has been through the preflight. */
  static Toolbox of(Site site, Op.Tools given, Optional<Role> role, boolean readOnly) {
    return of(
        site.pass.roster,
        given,
        role,
        readOnly,
        problem -> {
          throw site.stop(Failure.Kind.FATAL, problem);
        });
  }

  static Toolbox of(
      Roster roster,
      Op.Tools given,
      Optional<Role> role,
      boolean readOnly,
      Consumer<String> problem) {
    List<String> ofRole = role.map(Role::hostTools).orElse(List.of());
    if (given.actions().isEmpty() && given.registered().isEmpty() && ofRole.isEmpty()) {
      return EMPTY;
    }
    Map<String, Tool> tools = new LinkedHashMap<>();
    for (Action<?, ?> action : given.actions()) {
      Schemas.problem(action.input())
          .ifPresentOrElse(
              why ->
                  problem.accept("its tool '" + action.name() + "' has an input for which " + why),
              () -> tools.put(action.name(), new Tool(ToolFacts.of(action), action)));
    }
    for (String name : Iterables.concat(given.registered(), ofRole)) {
      ToolFacts facts = roster.toolFacts().get(name);
      if (facts != null) {
        tools.putIfAbsent(name, new Tool(facts, null));
      } else {
        problem.accept(
            roster.tools().containsKey(name) ? undescribed(name) : roster.noSuchTool(name));
      }
    }
    tools.values().forEach(tool -> unusable(tool.facts.spec(), role, readOnly).ifPresent(problem));
    return new Toolbox(tools, turns(given.maxTurns(), role), List.of());
  }

  private static int turns(int ofStep, Optional<Role> role) {
    return Math.min(ofStep, role.flatMap(Role::maxTurns).orElse(ofStep));
  }

  /** With the host's tools for skills, if it has them and the role may use skills. */
  Toolbox withSkillTools(Roster roster, Optional<Role> role, int turns) {
    int most = tools.isEmpty() ? turns(turns, role) : maxTurns;
    if (!roster.toolFacts().containsKey(Skill.LOAD_TOOL)
        || role.filter(played -> !played.mayUse("Skill")).isPresent()) {
      return new Toolbox(tools, most, List.of());
    }
    Map<String, Tool> all = new LinkedHashMap<>(tools);
    List<String> added = new ArrayList<>();
    for (String name : List.of(Skill.LIST_TOOL, Skill.LOAD_TOOL)) {
      ToolFacts facts = roster.toolFacts().get(name);
      if (facts != null
          && unusable(facts.spec(), role, true).isEmpty()
          && all.putIfAbsent(name, new Tool(facts, null)) == null) {
        added.add(name);
      }
    }
    return new Toolbox(all, most, List.copyOf(added));
  }

  List<ToolSpec> specs() {
    return tools.values().stream().map(tool -> tool.facts.spec()).toList();
  }

  private static Optional<String> unusable(ToolSpec tool, Optional<Role> role, boolean readOnly) {
    String name = tool.name();
    if (!NAME.matcher(name).matches()) {
      return Optional.of(
          "models take no tool named '"
              + name
              + "'. Use up to 48 ASCII letters, digits, _ and -, starting with a letter.");
    }
    if (tool.description().isBlank()) {
      return Optional.of(undescribed(name));
    }
    if (readOnly && !tool.readOnly()) {
      return Optional.of(
          "it is read-only, but its tool '"
              + name
              + "' may have effects. If the tool only looks things up, mark it asReadOnly().");
    }
    return role.filter(played -> played.deniedTools().stream().anyMatch(name::equalsIgnoreCase))
        .map(
            played ->
                "its role '"
                    + played.name()
                    + "' is denied the tool '"
                    + name
                    + "'. Give it another role, or leave the tool out.");
  }

  private static String undescribed(String name) {
    return "its tool '"
        + name
        + "' has no description for the agent. Add one with withDescription(...).";
  }
}
