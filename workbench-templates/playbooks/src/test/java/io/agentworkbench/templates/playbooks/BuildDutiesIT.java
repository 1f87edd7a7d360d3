package io.agentworkbench.templates.playbooks;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.Role;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.run.RunResult;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a build sees to besides the tasks: rules, roles, skills and documentation. */
class BuildDutiesIT extends BuildFixture {

  @Test
  void rulesComeFirstAndEachTaskGetsItsRoleAndSkills() throws Exception {
    site.options = RunOptions.defaults();
    site.sh(
        "git rm -q AGENTS.md && git -c user.name=T -c user.email=t@example.com commit -qm Bare");
    site.write(".agents/skills/test-driven-development/SKILL.md", "Test first.");
    hostHasRoles();
    site.says(
        "survey",
        Site.yaml(
            "rules: [{topic: STACK, text: It is text, source: src}, {topic: STACK, text: It is Ada, source: a.adb}]"));
    String plan =
        "jobs: [{tasks: ['1'], files: [], after: [], role: dba}, {tasks: ['2'], files: [src/2.txt], after: [], role: %s}]";
    site.says("plan", Site.yaml(plan.formatted("auditor")), Site.yaml(plan.formatted("dba")));

    RunResult<BuildResult> run =
        build(
            task(1, "none"),
            "  - **Role:** Web Dev\n",
            "- [ ] 2. Store it\n  - role: admin or guest\n  ```\n  Role: string\n  ```\n",
            task(3, "none"));

    assertThat(statuses(run)).containsExactly("1 DONE", "2 DONE", "3 DONE");
    assertThat(site.read("AGENTS.md")).contains("It is text").doesNotContain("Ada");
    assertThat(run.output().changedFiles()).contains("AGENTS.md");
    assertThat(site.prompts("plan").getLast()).contains("You know SQL.", "no role 'auditor'");
    assertThat(site.prompts("develop"))
        .allSatisfy(prompt -> assertThat(prompt).contains("[\"AGENTS.md\"]", "Test first."));
    List<AgentCall> writers =
        run.agentCalls().stream().filter(call -> call.step().endsWith("/develop")).toList();
    assertThat(writers)
        .extracting(
            call -> call.step().replaceAll(".*\\[|\\].*", "") + " " + call.role().orElseThrow())
        .containsExactlyInAnyOrder("1 kit:web-dev", "2 dba", "3 implementer");
    assertThat(writers.getFirst().skillFolders()).containsOnlyKeys("test-driven-development");
  }

  @Test
  void aRoleThatCouldNotDoTheTaskIsRefusedBeforeAnySpend() throws Exception {
    hostHasRoles();

    RunResult<BuildResult> run = build(task(1, "none"), task(2, "none"), "  - Role: `auditor`\n");

    assertThat(run.failures().getFirst().message()).contains("tasks.md:4", "no role 'auditor'");
    assertThat(site.agents.requests()).isEmpty();
  }

  @Test
  void outdatedDocumentsAreUpdatedAndNothingElseIsOpenedForThat() throws Exception {
    outdatingTask();
    site.on("docs/.*/review", request -> Site.review(request, "complete: true"));

    RunResult<BuildResult> run = build(task(1, "none"));

    assertThat(run.succeeded()).as("%s", run.failures()).isTrue();
    assertThat(site.prompts("docs/.*/develop").getFirst())
        .contains("README.md: says old", "docs/use.md: also", "[\"README.md\",\"docs/use.md\",\"!");
    assertThat(site.read("README.md")).isEqualTo("It says new.\n");
    assertThat(run.output().docUpdates()).contains("README.md: brought up to date");
    assertThat(run.output().changedFiles()).contains("README.md");
    assertThat(run.output().openIssues()).hasSize(2).allMatch(it -> it.startsWith("Out of date"));
  }

  @Test
  void anUpdateThatItsReviewerTurnsDownIsTakenOutAndReported() throws Exception {
    outdatingTask();
    site.on("docs/.*/review", request -> Site.review(request, "complete: false"));

    RunResult<BuildResult> run = build(task(1, "none"));

    assertThat(ticked()).containsExactly("1");
    assertThat(site.read("src/1.txt")).isEqualTo("new\n");
    assertThat(site.read("README.md")).isEqualTo("It says old.\n");
    assertThat(run.output().openIssues().getFirst()).contains("is still out of date", "moved to");
  }

  private void outdatingTask() throws Exception {
    site.write("README.md", "It says old.\n");
    site.write("docs/use.md", "Run it.\n");
    site.on(
        "develop",
        request -> {
          write(request, "new");
          return Site.yaml(
              "{status: DONE, summary: Done, docUpdates: ['README.md: says old', 'src/app.txt: code', 'tasks.md: tick']}");
        });
    site.on(
        "review",
        request -> Site.review(request, "complete: true, staleDocs: ['docs/use.md: also']"));
    site.on(
        "docs/.*/(develop|fix)",
        request -> {
          Files.writeString(request.workspace().resolve("README.md"), "It says new.\n");
          return DONE;
        });
  }

  private void hostHasRoles() {
    site.host =
        engine ->
            engine
                .role(Role.named("kit:web-dev").build())
                .role(Role.named("dba").instructions("You know SQL.").build())
                .role(Role.named("auditor").readOnly(true).build());
  }
}
