package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Route;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.templates.blocks.internal.Beginning;
import io.agentworkbench.templates.blocks.internal.BuildFiles;
import io.agentworkbench.templates.blocks.internal.StepSkills;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Setup;
import io.agentworkbench.templates.internal.files.Programs;
import io.agentworkbench.templates.skills.ProjectRules;
import io.agentworkbench.workspace.Baseline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Finds out, before any agent is paid, what the project and the host have to offer. */
final class Preparation {
  private Preparation() {}

  static Ref<Setup> run(Flow flow, Settings settings) {
    return flow.task(
            "prepare",
            Ref.of(settings.skills()),
            Setup.class,
            (wishes, context) -> prepare(context, settings))
        .repeatable();
  }

  private static Setup prepare(ActionContext context, Settings settings) throws IOException {
    Path root = context.workspace().root();
    StepSkills installed =
        StepSkills.find(
            root,
            settings.skillPath(),
            settings.skills().stream().map(Settings.SkillWish::name).toList());
    List<Setup.SkillUse> skills =
        settings.skills().stream().map(wish -> skill(wish, installed)).toList();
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
        Math.max(1, settings.timeBudget().toMinutes()),
        ProjectRules.in(root),
        Files.isDirectory(root.resolve(".codegraph")) || Programs.onPath("codegraph").isPresent(),
        skills,
        installed);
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

  private static Setup.SkillUse skill(Settings.SkillWish wish, StepSkills installed) {
    Optional<StepSkills.Installed> found = installed.get(wish.name());
    if (found.isPresent()) {
      return new Setup.SkillUse(
          wish.role(), wish.name(), wish.required(), found.get().skills(), found.get().skipped());
    }
    if (wish.required()) {
      throw new WorkbenchException(
          "The role '%s' requires the skill '%s', which is not installed. Add .agents/skills/%2$s/SKILL.md, or make it optional."
              .formatted(wish.role().id(), wish.name()));
    }
    return new Setup.SkillUse(wish.role(), wish.name(), false, List.of(), List.of());
  }
}
