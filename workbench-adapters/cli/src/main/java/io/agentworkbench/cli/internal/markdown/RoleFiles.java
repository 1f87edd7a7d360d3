package io.agentworkbench.cli.internal.markdown;

import com.google.auto.service.AutoService;
import io.agentworkbench.agent.Role;
import io.agentworkbench.cli.internal.DoctorCheck;
import io.agentworkbench.cli.internal.EngineCustomizer;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.templates.skills.RoleFile;
import io.agentworkbench.templates.skills.Roles;
import io.agentworkbench.templates.skills.SearchPath;
import io.agentworkbench.templates.skills.Skills;
import java.util.List;
import java.util.stream.Stream;

/**
 * Gives every run the roles in {@code .claude/agents} and the tools for skills, and has {@code
 * doctor} check both.
 */
@AutoService({EngineCustomizer.class, DoctorCheck.class})
public final class RoleFiles implements EngineCustomizer, DoctorCheck {
  @Override
  public List<Role> roles(Setup setup) {
    return Roles.load(SearchPaths.of(setup)).all().stream().map(RoleFile::role).toList();
  }

  @Override
  public void customize(WorkbenchBuilder engine, Setup setup) {
    Skills.load(SearchPaths.of(setup)).tools().forEach(engine::tool);
    Roles.load(SearchPaths.of(setup))
        .problems()
        .forEach(problem -> setup.shell().note("A role cannot be used: " + problem));
  }

  @Override
  public List<Finding> examine(Setup setup) {
    SearchPath places = SearchPaths.of(setup);
    Skills skills = Skills.load(places);
    return Stream.of(
            Roles.load(places).problems().stream()
                .map(problem -> new Finding("role", "file", Health.UNAVAILABLE, problem)),
            skills.problems().stream()
                .map(problem -> new Finding("skill", "file", Health.UNAVAILABLE, problem)),
            skills.all().stream()
                .map(
                    skill ->
                        new Finding("skill", skill.name(), Health.OK, skill.folder().toString())))
        .flatMap(findings -> findings)
        .toList();
  }
}
