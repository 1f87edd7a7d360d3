package io.agentworkbench.templates.definitions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.templates.skills.SearchPath;
import io.agentworkbench.templates.skills.Skills;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every agent is told of the project, whatever its workflow was written in. */
class RulesAndSkillsTest {
  private Bench bench;
  private Path tidy;

  @BeforeEach
  void installSkills(@TempDir Path folder) {
    bench = new Bench(folder);
    tidy = bench.write("kit/skills/tidy/SKILL.md", "---\ndescription: Tidies up\n---\nSort it.");
    bench.write("kit/skills/tidy/how.md", "By name.");
    bench.write("kit/skills/tidy/.env", "KEY=mine");
    bench.write(
        "kit/skills/deploy/SKILL.md",
        "---\ndescription: Ships\ndisable-model-invocation: true\n---\nShip it.");
    bench.write(
        "kit/skills/offline/SKILL.md",
        "---\ndescription: Stays in\ndisallowed-tools: WebFetch\n---\nStay.");
  }

  @Test
  void anAgentThatCanOpenThemIsNamedTheRulesOfWhatItMayWrite() {
    List.of("AGENTS.md", "web/CLAUDE.md", "api/AGENTS.md")
        .forEach(path -> bench.write("project/" + path, "Be kind."));
    var chat = answering("chat", EnumSet.noneOf(Capability.class));
    bench.agents.onAny().answer("Done.");

    run(
        withRole("chat", chat),
        "{id: a, agent: Style it., mayWrite: ['web/src/*.css', '!api']}",
        "{id: b, agent: Look.}",
        "{id: c, agent: Talk., role: chat}");

    assertThat(bench.agents.requests("a").getFirst().prompt())
        .contains("rules are in [\"AGENTS.md\",\"web/CLAUDE.md\"]");
    assertThat(bench.agents.requests("b").getFirst().prompt())
        .contains("rules are in [\"AGENTS.md\"]");
    assertThat(chat.requests().getFirst().prompt()).isEqualTo("Talk.");
  }

  @Test
  void newRulesAndSkillsRepeatNoFinishedCall() {
    bench.agents.onAny().answer("Done.");
    var workflow =
        workflow("{id: a, agent: Plan.}", "{id: ok, approval: Fine}", "{id: b, agent: Work.}");
    RunResult<JsonNode> waiting = Bench.run(bench.engine(), workflow, "{}");
    bench.write("project/AGENTS.md", "Be kind.");

    try (Workbench workbench = bench.engine().tools(skills().tools()).build()) {
      assertThat(Bench.reply(workbench, workflow, waiting, Reply.approve("dana")).succeeded())
          .isTrue();
    }

    assertThat(bench.agents.requests("a"))
        .singleElement()
        .matches(it -> it.prompt().equals("Plan."));
    assertThat(bench.agents.requests("b").getFirst().prompt()).contains("AGENTS.md");
  }

  @Test
  void anAgentLoadsWhatItIsOfferedAndNoMore() {
    bench
        .agents
        .onStep("a")
        .callTool("list_skills", Map.of())
        .callTool("load_skill", Map.of("name", "tidy"))
        .callTool("load_skill", Map.of("name", "tidy", "file", "how.md"))
        .callTool("load_skill", Map.of("name", "deploy"))
        .callTool("load_skill", Map.of("name", "tidy", "file", "../deploy/SKILL.md"))
        .callTool("load_skill", Map.of("name", "tidy", "file", ".env"))
        .answer("Done.");

    List<ToolCall> calls =
        run(bench.engine().tools(skills().tools()), "{id: a, agent: Work., readOnly: true}")
            .toolCalls();

    assertThat(calls)
        .extracting(ToolCall::succeeded)
        .containsExactly(true, true, true, false, false, false);
    assertThat(calls.get(0).result())
        .contains("Tidies up")
        .doesNotContain("offline", "deploy", "Sort it.");
    assertThat(calls.get(1).result()).contains("Sort it.", tidy.getParent().toString());
    assertThat(calls.get(2).result()).contains("By name.");
    assertThat(calls.toString()).doesNotContain("Ship it.", "KEY=mine");
  }

  @Test
  void aSkillWithHooksIsNeitherOfferedNorGivenToAStep() {
    bench.write("kit/skills/guard/SKILL.md", "---\nhooks: {PreToolUse: [check]}\n---\nMind.");
    bench.agents.onStep("a").callTool("load_skill", Map.of("name", "guard")).answer("Done.");

    assertThat(run(bench.engine().tools(skills().tools()), "{id: a, agent: Work.}").toolCalls())
        .extracting(ToolCall::succeeded)
        .containsExactly(false);
    assertThatThrownBy(
            () ->
                YamlWorkflows.create()
                    .withSkills(skills())
                    .parse("name: w\nsteps: [{id: a, agent: Work., skills: guard}]", "w.yaml"))
        .hasMessageContaining("'hooks' may restrict");
  }

  @Test
  void anAgentThatLoadedASkillKeepsItsAnswerOnceTheSkillIsGone() {
    bench.agents.onStep("a").callTool("load_skill", Map.of("name", "tidy")).answer("Sorted.");
    var workflow = workflow("{id: a, agent: Work.}", "{id: ok, approval: Fine}");
    var waiting = Bench.run(bench.engine().tools(skills().tools()), workflow, "{}");

    try (Workbench workbench = bench.engine().build()) {
      assertThat(Bench.reply(workbench, workflow, waiting, Reply.approve("dana")).succeeded())
          .isTrue();
    }

    assertThat(bench.agents.requests()).hasSize(2);
  }

  @Test
  void theToolsGoOnlyWhereTheyAreNeededAndAllowed() {
    var own = answering("own", EnumSet.allOf(Capability.class));
    var plain = answering("plain", EnumSet.of(Capability.FILES));
    bench.agents.onAny().answer("Done.");

    run(
        withRole("own", own)
            .runtime(plain)
            .role(Role.named("plain").addRoutes(Route.to("plain")).build())
            .role(Role.named("bare").addDeniedTools("Skill").build())
            .tools(skills().tools()),
        "{id: a, agent: Work., role: own}",
        "{id: b, agent: Work., role: plain}",
        "{id: c, agent: Work., role: bare}");

    assertThat(List.of(own, plain, bench.agents))
        .allSatisfy(runtime -> assertThat(runtime.requests().getFirst().hostTools()).isEmpty());
  }

  private Skills skills() {
    return Skills.load(SearchPath.empty().withFolder(bench.root.resolve("kit")));
  }

  private WorkbenchBuilder withRole(String name, FakeAgentRuntime runtime) {
    return bench.engine().runtime(runtime).role(Role.named(name).addRoutes(Route.to(name)).build());
  }

  private static FakeAgentRuntime answering(String name, EnumSet<Capability> capabilities) {
    var runtime = new FakeAgentRuntime(name, capabilities);
    runtime.onAny().answer("Done.");
    return runtime;
  }

  private static Workflow<JsonNode, JsonNode> workflow(String... steps) {
    return YamlWorkflows.create().parse("name: w\nsteps: " + List.of(steps), "w.yaml");
  }

  private static RunResult<JsonNode> run(WorkbenchBuilder engine, String... steps) {
    RunResult<JsonNode> run = Bench.run(engine, workflow(steps), "{}");
    assertThat(run.succeeded()).as(Bench.failures(run)).isTrue();
    return run;
  }
}
