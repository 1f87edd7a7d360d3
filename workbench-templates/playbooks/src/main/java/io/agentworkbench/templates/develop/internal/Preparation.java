package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.templates.blocks.internal.Beginning;
import io.agentworkbench.templates.blocks.internal.BuildFiles;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Setup;
import io.agentworkbench.templates.internal.files.Programs;
import io.agentworkbench.templates.skills.ProjectRules;
import io.agentworkbench.templates.skills.SearchPath;
import io.agentworkbench.templates.skills.SkillFile;
import io.agentworkbench.templates.skills.Skills;
import io.agentworkbench.workspace.Baseline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds out, before any agent is paid, what the project and the host have to offer. */
final class Preparation {
  private Preparation() {}

  static Ref<Setup> run(Flow flow, Settings settings) {
    return flow.task(
            "prepare",
            Ref.of(settings.skills()),
            Setup.class,
            (wishes, context) ->
                prepare(
                    context,
                    settings.timeBudget(),
                    skills(wishes, context.workspace().root(), settings.skillPath())))
        .repeatable();
  }

  private static Setup prepare(
      ActionContext context, Duration timeBudget, List<Setup.SkillUse> skills) throws IOException {
    Path root = context.workspace().root();
    Baseline baseline = context.workspace().baseline();
    if (!baseline.git()) {
      throw new WorkbenchException(
          "develop needs a git repository, and "
              + root
              + " is not in one. Run 'git init' there, and start again.");
    }
    Map<String, List<Route>> routes = new TreeMap<>();
    for (Duty role : Duty.values()) {
      routes.put(role.id(), context.routes(role.id()));
    }
    return new Setup(
        taskId(context),
        Beginning.scope(context.step()),
        context.run().checkout().isPresent(),
        baseline,
        BuildFiles.proposeChecks(root),
        routes,
        !context
            .routes(Duty.SECONDARY_REVIEWER.id())
            .equals(context.routes("a role that nobody configures")),
        context
            .capabilities(context.routes(Duty.IMPLEMENTER.id()).getFirst())
            .contains(Capability.IMAGES),
        Math.max(1, timeBudget.toMinutes()),
        ProjectRules.in(root),
        Files.isDirectory(root.resolve(".codegraph")) || Programs.onPath("codegraph").isPresent(),
        skills);
  }

  /** The run's id and, where a larger workflow calls this one, the calling step. */
  private static String taskId(ActionContext context) {
    String caller = context.step().substring(0, Math.max(0, context.step().lastIndexOf('/')));
    return caller.isEmpty()
        ? context.runId()
        : context.runId()
            + "-"
            + caller.replaceAll("[^\\p{L}\\p{N}_]+", "-").replaceFirst("-$", "");
  }

  private static List<Setup.SkillUse> skills(
      List<Settings.SkillWish> wishes, Path root, SearchPath elsewhere) {
    if (wishes.isEmpty()) {
      return List.of();
    }
    List<Skills> catalogs =
        List.of(Skills.load(SearchPath.empty().withProject(root)), Skills.load(elsewhere));
    return wishes.stream().map(wish -> skill(wish, catalogs)).toList();
  }

  private static Setup.SkillUse skill(Settings.SkillWish wish, List<Skills> catalogs) {
    for (Skills catalog : catalogs) {
      Optional<SkillFile> found = catalog.find(wish.name());
      if (found.isPresent()) {
        // Some runtimes load a skill without those that it calls on, so these are sent along.
        Skills.Nested nested = catalog.nested(found.get());
        List<Skill> all =
            Stream.concat(found.stream(), nested.installed().stream())
                .map(SkillFile::load)
                .toList();
        return new Setup.SkillUse(wish.role(), wish.name(), wish.required(), all, nested.missing());
      }
    }
    if (wish.required()) {
      throw new WorkbenchException(
          "The role '%s' requires the skill '%s', which is not installed. Add .agents/skills/%2$s/SKILL.md, or make it optional."
              .formatted(wish.role().id(), wish.name()));
    }
    return new Setup.SkillUse(wish.role(), wish.name(), false, List.of(), List.of());
  }
}
