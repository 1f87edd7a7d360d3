package io.agentworkbench.agents;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.spi.AgentRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which runtime takes which role. */
class RefusalsTest extends RuntimeFixture {
  private static List<String> list(String entries) {
    return entries == null ? List.of() : List.of(entries.split(", "));
  }

  private AgentRuntime built(CodingAgents.Builder runtime) {
    return Programs.isolated(runtime, scratch).build();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    # read-only | only                    | granted           | denied           | taken by
    true        | Read, Grep, TodoWrite   |                   |                  | claude-code pi codex acp exec
    true        |                         |                   | Write, Edit      | claude-code pi codex acp exec
    false       | Read, MultiEdit, Bash   |                   |                  | claude-code pi codex acp exec
    false       | Read, Edit, Write       |                   |                  | claude-code pi
    false       | read, write             |                   |                  | claude-code pi
    false       | Read, Write(docs/**)    | Write(docs/**)    |                  | claude-code
    false       | Read(docs/**), Edit     |                   |                  | ''
    false       |                         | WebSearch         |                  | claude-code codex acp exec
    false       |                         | mcp__github       |                  | claude-code pi exec
    false       |                         | web_search        |                  | pi acp exec
    false       |                         |                   | WebFetch         | claude-code pi codex
    false       |                         | WebSearch         | WebFetch         | claude-code
    false       |                         |                   | Bash             | claude-code pi
    false       |                         |                   | Bash(git push *) | claude-code pi
    false       |                         | Bash              | Bash(git push *) | claude-code
    true        |                         |                   | Read(.env)       | claude-code
    false       |                         |                   | Edit(.agents/**) | claude-code codex
    """)
  void aRuntimeTakesOnlyTheRolesThatItCanPlay(
      boolean readOnly, String only, String granted, String denied, String takers) {
    Role role =
        Role.named("r")
            .readOnly(readOnly)
            .onlyTools(Optional.ofNullable(only).map(RefusalsTest::list))
            .tools(list(granted))
            .deniedTools(list(denied))
            .build();
    assertThat(
            Stream.of(
                    CodingAgents.claudeCode(),
                    CodingAgents.pi(),
                    CodingAgents.codex(),
                    CodingAgents.acp("a"),
                    CodingAgents.exec("a"))
                .map(this::built)
                .filter(runtime -> runtime.refusal(role).isEmpty())
                .map(AgentRuntime::name)
                .collect(joining(" ")))
        .isEqualTo(takers);
  }

  @Test
  void herdrRestrictsOnlyClaudeAndNeedsItsAnswerWritten() {
    Role writer = Role.named("r").onlyTools(List.of("Read", "Write")).build();
    assertThat(built(CodingAgents.herdr("claude")).refusal(writer)).isEmpty();
    assertThat(built(CodingAgents.herdr("pi")).refusal(writer)).isPresent();
    assertThat(
            built(CodingAgents.herdr("claude"))
                .refusal(Role.named("r").addDeniedTools("Write").build()))
        .isPresent();
  }

  @Test
  void claudeCodeSaysWhenAKeyPays() {
    assertThat(built(CodingAgents.claudeCode()).notes()).isEmpty();
    assertThat(
            built(CodingAgents.claudeCode().environment("ANTHROPIC_API_KEY", "sk-0123456789"))
                .notes())
        .singleElement()
        .asString()
        .contains("bills the account of ANTHROPIC_API_KEY")
        .doesNotContain("sk-");
  }

  @Test
  void aSkillWhoseHeaderIsNoStrictYamlIsLeftToBeInlined() throws IOException {
    Skill skill = Programs.skill(scratch, "tidy", "metadata:\n  note: fine\n", "Keep it tidy.");
    assertThat(built(CodingAgents.pi()).canInvoke(skill, workspace)).isTrue();
    Files.writeString(
        scratch.resolve("tidy/SKILL.md"),
        "---\nname: tidy\ndescription: Use it\n  when: always\n---\n");
    assertThat(built(CodingAgents.pi()).canInvoke(skill, workspace)).isFalse();
  }
}
