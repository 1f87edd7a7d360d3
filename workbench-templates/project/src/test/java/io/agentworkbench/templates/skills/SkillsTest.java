package io.agentworkbench.templates.skills;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.agent.Skill;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SkillsTest {
  @TempDir Path project;
  @TempDir Path home;

  static Path write(Path root, String path, String text) throws IOException {
    Path file = root.resolve(path);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private static Path skill(Path root, String folder, String body) throws IOException {
    return write(root, folder + "/SKILL.md", "---\ndescription: About it\n---\n" + body);
  }

  private Skills load() {
    return Skills.load(SearchPath.empty().withProject(project).withHome(home));
  }

  @Test
  void theProjectHidesTheHome() throws IOException {
    skill(project, ".agents/skills/tidy", "Ours.");
    skill(home, ".claude/skills/tidy", "Theirs.");
    skill(home, ".pi/agent/skills/writing/terse", "Be brief.");

    assertThat(load().all()).extracting(SkillFile::name).containsExactly("tidy", "terse");
    assertThat(load().find("tidy").orElseThrow().load().instructions()).isEqualTo("Ours.");
    assertThat(load().problems()).isEmpty();
  }

  @Test
  void theBodyIsReadOnUse() throws IOException {
    skill(project, ".claude/skills/tidy", "Before.");
    SkillFile tidy = load().find("tidy").orElseThrow();
    skill(project, ".claude/skills/tidy", "After.");

    assertThat(tidy.description()).isEqualTo("About it");
    assertThat(tidy.load())
        .isEqualTo(new Skill("tidy", "After.", Optional.of(tidy.folder().toString())));
  }

  @Test
  void referencesAreListedAndReadOnDemandButNeverFromOutside() throws IOException {
    skill(project, ".claude/skills/api", "See the references.");
    write(project, ".claude/skills/api/references/errors.md", "Use 404.");
    Path outside = write(project, "private.txt", "mine");
    Files.createSymbolicLink(project.resolve(".claude/skills/api/link.md"), outside);
    SkillFile api = load().find("api").orElseThrow();

    assertThat(api.load().instructions()).doesNotContain("404");
    assertThat(api.resources()).contains("references/errors.md");
    assertThat(api.resource("references/errors.md")).isEqualTo("Use 404.");
    assertThatThrownBy(() -> api.resource("../../../private.txt")).hasMessageContaining("outside");
    assertThatThrownBy(() -> api.resource("link.md")).hasMessageContaining("outside");
    assertThatThrownBy(() -> api.resource("references/error.md"))
        .hasMessageContaining("Did you mean 'references/errors.md'?");
  }

  @Test
  void oneBadFileIsReportedWithItsLineAndTheOthersLoad() throws IOException {
    Path bad =
        write(project, ".claude/skills/a/SKILL.md", "---\nname: a\nlicense: Use: now\n---\n");
    Path open = write(project, ".claude/skills/b/SKILL.md", "---\nname: b\n\nBody.");
    skill(project, ".claude/skills/c", "Fine.");

    assertThat(load().all()).extracting(SkillFile::name).containsExactly("c");
    assertThat(load().problems())
        .satisfiesExactly(
            problem -> assertThat(problem).startsWith(bad + ":3: ").contains("Quote"),
            problem -> assertThat(problem).startsWith(open + ":1: ").contains("never closed"));
  }

  @Test
  void unknownKeysHintsAndWindowsFilesAreTolerated() throws IOException {
    String text =
        """
        \uFEFF---
        name: Release Notes
        description: >
          写发布
          说明
        argument-hint: [from] [to]
        icon:
          dark: pen.svg
        ---
        One.
        Two.
        """;
    write(project, ".claude/skills/notes/SKILL.md", text.replace("\n", "\r\n"));
    SkillFile notes = load().find("notes").orElseThrow();

    assertThat(notes.description()).isEqualTo("写发布 说明");
    assertThat(notes.load().instructions()).isEqualTo("One.\nTwo.");
  }

  @Test
  void aSkillWithHooksIsFoundButGivenToNoStepOrRole() throws IOException {
    write(project, ".claude/skills/guard/SKILL.md", "---\nhooks: {PreToolUse: [check]}\n---\nGo.");
    Path role = write(project, ".claude/agents/a.md", "---\nskills: guard\n---\nWork.");

    assertThatThrownBy(load().find("guard").orElseThrow()::load)
        .hasMessageContaining("SKILL.md:2: 'hooks' may restrict");
    assertThatThrownBy(() -> RoleFile.read(role)).hasMessageContaining("'hooks' may restrict");
  }

  @Test
  void aSkillThatDisablesModelInvocationIsFoundByNameButNotOffered() throws IOException {
    write(project, ".claude/skills/ship/SKILL.md", "---\ndisable-model-invocation: true\n---\nGo.");
    skill(project, ".claude/skills/tidy", "Tidy.");

    assertThat(load().modelInvocable()).extracting(SkillFile::name).containsExactly("tidy");
    assertThat(load().find("ship")).isPresent();
  }

  @Test
  void aPluginsSkillsCarryItsName() throws IOException {
    skill(home, "cache/kit/skills/plan", "Plan.");
    skill(home, "cache/other/skills/secret", "For another project.");
    write(
        home,
        ".claude/plugins/installed_plugins.json",
        """
        {"plugins": {"kit@market": [{"scope": "user", "installPath": "../../cache/kit"}],
          "other@market": [{"scope": "project", "installPath": "../../cache/other"}]}}
        """);
    skill(project, "extra/skills/plan", "Plan more.");
    SearchPath places =
        SearchPath.empty().withHome(home).withPlugin("extra", project.resolve("extra"));
    Skills skills = Skills.load(places);

    assertThat(places.plugins().keySet()).containsExactly("kit", "extra");

    assertThat(skills.all()).extracting(SkillFile::name).containsExactly("kit:plan", "extra:plan");
    assertThat(skills.find("plan").orElseThrow().name()).isEqualTo("kit:plan");
    assertThat(skills.find("extra:plan").orElseThrow().load().instructions())
        .isEqualTo("Plan more.");
  }

  @Test
  void nestedSkillsAreThoseNamedInTheBodyOrKeptBelow() throws IOException {
    skill(
        project,
        ".agents/skills/parent",
        """
        Use all the care you have; parent knows. Then run /grill.
        **REQUIRED SUB-SKILL:** Use kit:red-green
        End with the `wrap-up` skill, in a well-known way.
        """);
    for (String name : List.of("all", "grill", "red-green", "parent/inner")) {
      skill(project, ".agents/skills/" + name, "Text.");
    }
    Skills.Nested nested = load().nested(load().find("parent").orElseThrow());

    assertThat(nested.installed())
        .extracting(SkillFile::name)
        .containsExactly("grill", "red-green", "inner");
    assertThat(nested.missing()).containsExactly("wrap-up");
  }

  @Test
  void linkedFoldersAreFollowedAndLoopsEnd() throws IOException {
    skill(home, "dotfiles/tidy", "Tidy.");
    Path skills = Files.createDirectories(project.resolve(".claude/skills"));
    Files.createSymbolicLink(skills.resolve("tidy"), home.resolve("dotfiles/tidy"));
    Files.createSymbolicLink(skills.resolve("loop"), skills);

    assertThat(load().all()).extracting(SkillFile::name).containsExactly("tidy");
    assertThat(load().problems()).isEmpty();
  }

  @Test
  void projectRulesAreTheRootsAndThoseOfTouchedModules() throws IOException {
    for (String path :
        List.of(
            "AGENTS.md",
            ".claude/CLAUDE.md",
            "web/CLAUDE.md",
            "web-api/AGENTS.md",
            "web/node_modules/x/AGENTS.md")) {
      write(project, path, "Rules.");
    }
    ProjectRules rules = ProjectRules.in(project);

    assertThat(rules.covering(List.of())).containsExactly(".claude/CLAUDE.md", "AGENTS.md");
    assertThat(rules.covering(List.of("./web/node_modules/x/a.js")))
        .containsExactly(".claude/CLAUDE.md", "AGENTS.md", "web/CLAUDE.md");
    assertThat(rules.covering(List.of("web-api"))).endsWith("web-api/AGENTS.md").hasSize(3);
  }
}
