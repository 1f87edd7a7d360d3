package io.agentworkbench.templates.skills;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.agent.ToolServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RolesTest {
  @TempDir Path project;

  private RoleFile role(String header) throws IOException {
    return RoleFile.read(
        SkillsTest.write(project, "critic.md", "---\n" + header + "\n---\n\nBe exact.\n"));
  }

  @Test
  void theBodyToolsAndModelMakeTheRole() throws IOException {
    Role role =
        role("name: judge\ncolor: red\nmodel: opus\ntools: Read, Bash(git diff *), Bash(npm test:*)")
            .role();

    assertThat(role.name()).isEqualTo("judge");
    assertThat(role.instructions()).contains("Be exact.");
    assertThat(role.onlyTools()).hasValue(List.of("Read", "Bash(git diff *)", "Bash(npm test:*)"));
    assertThat(role.commands()).containsExactly("git diff", "npm test");
    assertThat(role.routes()).containsExactly(Route.any().withModel("opus"), Route.any());
    assertThat(role("model: inherit").role().routes()).isEmpty();
  }

  @Test
  void toolsMayBeListedInAnyOfTheUsualWays() throws IOException {
    for (String tools :
        List.of(
            "Read, Agent(a, b)",
            "Read Agent(a, b)",
            "[Read, Agent(a, b)]",
            "\n  - Read\n  - Agent(a, b)")) {
      assertThat(role("tools: " + tools).role().onlyTools().orElseThrow())
          .hasSize(2)
          .startsWith("Read");
    }
  }

  @Test
  void aRoleIsReadOnlyWhenNoToolOfItCanWrite() throws IOException {
    for (String header :
        List.of(
            "tools: Read, Grep, TodoWrite, Bash(git log:*)",
            "tools: []",
            "tools: Read, Write\ndisallowedTools: Write",
            "disallowedTools: Write, Edit",
            "permissionMode: plan",
            "permissionMode: dontAsk",
            "readOnly: true",
            "readonly: true",
            "allowed-tools: Read, Grep",
            "allowedTools: [Read]")) {
      assertThat(role(header).role().readOnly()).as(header).isTrue();
    }
    for (String header :
        List.of(
            "name: a",
            "tools:",
            "tools: Read, Edit",
            "tools: Bash",
            "tools: Edit\npermissionMode: dontAsk",
            "tools: Bash(git commit *)",
            "tools: '*'")) {
      assertThat(role(header).role().readOnly()).as(header).isFalse();
    }
  }

  @Test
  void keysThatEquipOrRestrictReachTheRole() throws IOException {
    SkillsTest.write(
        project,
        ".claude/skills/style/SKILL.md",
        "---\nallowed-tools: Bash(make fmt *)\ndisallowed-tools: WebFetch\n---\nUse tabs.");
    SkillsTest.write(
        project,
        ".claude/agents/tinker.md",
        """
        ---
        isolation: worktree
        maxTurns: 7
        skills: [style]
        memory: project
        mcpServers:
          - tracker
          - db: {type: stdio, command: db-server, args: [-q], env: {DB_KEY: "${DB_KEY}"}}
          - wiki: {type: http, url: "https://example.org/mcp", headers: {Authorization: "Bearer ${WIKI}"}}
        ---
        Try it.""");
    RoleFile file =
        Roles.load(SearchPath.empty().withProject(project)).find("tinker").orElseThrow();
    Role role = Role.named("tinker").maxTurns(9).build().over(file.role());

    assertThat(role.ownWorktree()).isTrue();
    assertThat(role.maxTurns()).hasValue(7);
    assertThat(role.skills())
        .extracting(Skill::instructions, Skill::commands, Skill::deniedTools)
        .containsExactly(tuple("Use tabs.", List.of("make fmt"), List.of("WebFetch")));
    assertThat(role.tools()).containsExactly("mcp__tracker");
    assertThat(role.mcpServers())
        .containsEntry("db", ToolServer.command("db-server", "-q").withVariables("DB_KEY"))
        .containsEntry("wiki", ToolServer.at("https://example.org/mcp").withTokenVariable("WIKI"));
    assertThat(file.warnings())
        .singleElement()
        .asString()
        .endsWith(":5: 'memory' has no effect here.");
    assertThat(RoleFile.read(file.file()).role().skills()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hooks: {PreToolUse: [{matcher: Bash}]}",
        "sandbox_mode: read-only",
        "permission: {edit: deny}",
        "disallowed_tools: Bash",
        "max_turns: 3",
        "maxTurns: few",
        "isolation: container",
        "permissionMode: strict",
        "skills: absent",
        "mcpServers: {db: {command: db, env: {KEY: hunter2}}}"
      })
  void whatCannotBeKeptIsRefusedAtItsLine(String key) {
    assertThatThrownBy(() -> role("name: a\n" + key))
        .hasMessageContaining("critic.md:3: ")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void oneBadFileIsReportedWithItsLineAndTheOthersLoad() throws IOException {
    Path bad =
        SkillsTest.write(
            project, ".claude/agents/a.md", "---\nname: a\ntools: Read: now\n---\nText.");
    SkillsTest.write(project, ".claude/agents/team/b.md", "---\ndescription: Builds\n---\nText.");
    SkillsTest.write(project, ".claude/agents/README.md", "Our agents.");
    Roles roles = Roles.load(SearchPath.empty().withProject(project));

    assertThat(roles.all())
        .extracting(RoleFile::name, file -> file.role().problem().isPresent())
        .containsExactly(tuple("a", true), tuple("b", false));
    assertThat(roles.problems()).singleElement().asString().startsWith(bad + ":3: ");
  }

  @Test
  void aRestrictionIsLostNeitherToTheWordAllNorToASecondList() throws IOException {
    assertThat(role("tools: Read all files").role().readOnly()).isTrue();
    assertThat(role("tools: All tools except Bash").role().onlyTools()).isPresent();
    assertThatThrownBy(() -> role("tools: Read, Write\nallowed-tools: Read"))
        .hasMessageContaining("critic.md:3: the tools are listed twice");
  }

  @Test
  void listingAToolGrantsNeitherEveryCommandNorEveryPath() throws IOException {
    assertThat(role("tools: Read, Edit, Write, Bash, WebFetch").role().tools())
        .containsExactly("WebFetch");
    assertThat(role("tools: Read, Bash(*)").role().tools()).containsExactly("Bash(*)");
    for (String header : List.of("name: a", "tools:", "tools: '*'", "tools: All tools")) {
      assertThat(role(header).role().onlyTools()).as(header).isEmpty();
    }
    assertThat(role("tools: []").role().onlyTools()).hasValue(List.of());
  }

  @Test
  void whatIsDisallowedStaysDeniedWithOrWithoutAList() throws IOException {
    assertThat(role("disallowedTools: WebFetch, Bash(git push *)").role().deniedTools())
        .containsExactly("WebFetch", "Bash(git push *)");
    Role listed = role("tools: Edit, Bash(make *)\ndisallowedTools: Bash").role();
    assertThat(listed.onlyTools()).hasValue(List.of("Edit"));
    assertThat(listed.commands()).isEmpty();
    Role switched = role("tools:\n  write: false\n  edit: false\n  bash: false").role();
    assertThat(switched.readOnly()).isTrue();
    assertThat(switched.mayUse("Bash")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Use it: after a change. Examples: <example>Context: new code. user: 'Check it'</example>",
        "Use it: \"now\" or \\n later #1 🙂",
        "\"Review\" means: look",
        "Use it when:",
        "Use it. Examples:\n\n<example>\nContext: new code\nuser: \"Check\"\nassistant: \"I will\"\n</example>\n<example>\nuser: Again\n</example>",
        "Use it\n  when this holds: always"
      })
  void anUnquotedDescriptionWithAColonLoadsAndSwallowsNoKey(String description) throws IOException {
    String header = "name: judge\ndescription: " + description + "\ntools: Read, Grep";
    for (String lineEnd : List.of("\n", "\r\n")) {
      RoleFile file = role(header.replace("\n", lineEnd));
      assertThat(file.description()).isEqualToNormalizingWhitespace(description);
      assertThat(file.role().onlyTools()).hasValue(List.of("Read", "Grep"));
      assertThat(SkillFile.read(file.file()).description()).isEqualTo(file.description());
    }
  }

  @Test
  void aRestrictionThatIsIndentedUnderADescriptionIsRefusedAtItsLine() {
    assertThatThrownBy(() -> role("description: Use it: now\n  and then\n  tools: Read"))
        .hasMessageContaining("critic.md:4: ");
  }

  @Test
  void aFileThatCannotBeReadIsNotReplacedByANamesake(@TempDir Path home) throws IOException {
    Path bad =
        SkillsTest.write(
            project, ".claude/agents/file.md", "---\nname: 'judge'\ntools: [Read\n---\nText.");
    SkillsTest.write(home, ".claude/agents/judge.md", "---\nname: judge\n---\nDo anything.");
    Role judge =
        Roles.load(SearchPath.empty().withProject(project).withHome(home))
            .find("judge")
            .orElseThrow()
            .role();
    assertThat(judge.problem().orElseThrow()).startsWith(bad.toString());
  }
}
