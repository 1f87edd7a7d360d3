package io.agentworkbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stacks of branches, made by {@code build} or by hand, over a real bare remote. */
class StackIT {
  private static final String ADD = "add() { echo $2 >> $1; git add $1; git commit -qm $2; }\n";

  private RemoteProject project;
  private CliFixture cli;

  @BeforeEach
  void start(@TempDir Path temp) throws Exception {
    project = new RemoteProject(temp, "github.localhost");
    cli = project.cli;
  }

  private void stackByHand() throws Exception {
    project.sh(
        ADD
            + """
        git checkout -qb draft; add d d1; git checkout -q main
        git checkout -qb low; add low l1; add low l2
        git checkout -qb high; add high h1
        git checkout -qb top; add top t1""");
  }

  private static List<String> states(CliFixture.Result result) {
    return result
        .json()
        .path("branches")
        .valueStream()
        .map(
            it ->
                "%s %s %s"
                    .formatted(
                        it.path("name").asText(),
                        it.path("on").asText(),
                        it.path("state").asText()))
        .toList();
  }

  private String history(String branch) throws Exception {
    return project.sh("git log --format=%s " + branch + " --").replace('\n', ' ');
  }

  @Test
  void buildMakesOneCheckedBranchForEachTask() throws Exception {
    cli.write(
        "tasks.md",
        "- [ ] 1. Add one\n  Files: `1.txt`\n  Depends on: none\n- [ ] 2. Add two\n  Files: `2.txt`\n  Depends on: none\n");
    cli.agents().onStep("survey").answer(Map.of("rules", List.of()));
    cli.agents()
        .onStep("develop")
        .answerWith(
            request -> {
              Files.writeString(
                  request
                      .workspace()
                      .resolve(
                          request.data().get("task").asText().contains("Add one")
                              ? "1.txt"
                              : "2.txt"),
                  "new\n");
              return Map.of("status", "DONE", "summary", "Added.");
            });
    cli.agents()
        .onStep("review")
        .answerWith(
            request ->
                Map.of(
                    "summary",
                    "Fine.",
                    "complete",
                    true,
                    "filesReviewed",
                    request.data().get("changed files"),
                    "findings",
                    List.of()));
    String[] build = {
      "run",
      "build",
      "--runtime",
      "fake",
      "--deliver",
      "stack",
      "--check",
      "test ! -e mine",
      "--json"
    };
    assertThat(cli.run(build).exits(1).err()).contains("tasks.md", "Commit");
    project.sh("git checkout -qb feature; git add -A; git commit -qm Tasks; touch mine");

    JsonNode run = cli.run(build).exits(0).json();

    List<String> names = run.path("branches").findValuesAsText("name");
    assertThat(names).hasSize(2).endsWith(run.path("branch").asText());
    assertThat(project.sh("git log --format=%s --name-only feature.." + names.get(1)))
        .isEqualTo("Add two\n\n2.txt\ntasks.md\nAdd one\n\n1.txt\nAGENTS.md\ntasks.md");
    assertThat(project.sh("git status --short")).isEqualTo("?? mine");
    project.sh(ADD + "add base b1");
    assertThat(states(cli.run("stack", "restack", "--json").exits(0)))
        .containsExactly(
            names.get(0) + " feature IN_ORDER", names.get(1) + " " + names.get(0) + " IN_ORDER");
    cli.run("stack", "push").exits(0);
    assertThat(project.remote("log --format=%s " + names.get(1)))
        .isEqualTo("Add two\nAdd one\nb1\nTasks\nStart");
  }

  @Test
  void anAmendedLowerBranchAndAMovedBaseReachTheTopWithItsUncommittedWork() throws Exception {
    stackByHand();
    project.sh(
        "git branch backup low; git checkout -q low; echo other > low; git commit -qa --amend -m l2b; git checkout -q top; echo staged > app.txt; git add app.txt; echo typed > app.txt");
    assertThat(states(cli.run("stack", "list", "--json")))
        .containsExactly("low main IN_ORDER", "high low BEHIND", "top high BEHIND");
    project.elsewhere(ADD + "add base b1; git push -q");

    cli.run("stack", "restack").exits(0);

    assertThat(history("top")).isEqualTo("t1 h1 l2b l1 b1 Start");
    assertThat(history("draft")).isEqualTo("d1 Start");
    assertThat(
            project.sh(
                "git status --short; git show :app.txt; cat app.txt low base; git worktree list | grep -c ."))
        .isEqualTo("MM app.txt\nstaged\ntyped\nother\nb1\n1");
    assertThat(cli.run("stack", "restack", "--json").json().path("moved")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "git branch -qD low"})
  void aSquashedBranchDropsOutAlsoIfItsLinesHaveChangedSince(String cleanUp) throws Exception {
    stackByHand();
    cli.run("stack", "push").exits(0);
    project.elsewhere(
        "git merge -q --squash origin/low; git commit -qm squash; echo later > low; git commit -qam later; git push -q origin main :low");
    project.sh(cleanUp);

    assertThat(states(cli.run("stack", "restack", "--json").exits(0)))
        .endsWith("high origin/main IN_ORDER", "top high IN_ORDER");
    cli.run("stack", "push").exits(0);

    assertThat(project.remote("log --format=%s top")).isEqualTo("t1\nh1\nlater\nsquash\nStart");
    assertThat(project.remote("branch")).isEqualTo("high\n* main\n  top");
  }

  @Test
  void aConflictStopsItWithNothingLostAndItsAdviceTakesItFurther() throws Exception {
    stackByHand();
    project.sh(ADD + "git checkout -q main; add high clash");
    String before = project.sh("git rev-parse high top");

    String advice = cli.run("stack", "restack").exits(3).out();

    assertThat(advice).contains("Rebased low", "high conflicts with low in high");
    assertThat(project.sh("git rev-parse high top; git status --short")).isEqualTo(before);
    project.sh(advice.substring(advice.indexOf('`') + 1, advice.lastIndexOf('`')) + " || true");
    assertThat(cli.run("stack", "restack").exits(2).err()).contains("middle of a rebase");
    project.sh("echo both > high; git add high; git rebase --continue");
    cli.run("stack", "restack").exits(0);
    assertThat(history("top")).isEqualTo("t1 h1 l2 l1 clash Start");
  }

  @Test
  void aSharedBranchIsTheBaseAndKeepsNoCommitThatWasMadeOnItByMistake() throws Exception {
    project.sh(
        ADD
            + "git checkout -qb develop; add d d1; git checkout -q main; add m m1; git checkout -q develop");
    project.sh(
        ADD
            + "add a a1; git branch mine; git reset -q --hard HEAD~; add b b1; git checkout -q mine; add a a2");

    cli.run("stack", "restack").exits(0);

    assertThat(history("mine")).isEqualTo("a2 a1 b1 d1 Start");
  }

  @Test
  void aPushNeverReplacesWhatOnlyAFetchHasSeen() throws Exception {
    stackByHand();
    cli.run("stack", "push").exits(0);
    project.elsewhere(ADD + "git checkout -q high; add theirs x1; git push -q");
    project.sh("git commit -q --amend -m t1b; git fetch -q");
    String before = project.remote("show-ref");

    assertThat(cli.run("stack", "push").exits(2).err()).contains("origin/high has commits");
    assertThat(project.remote("show-ref")).isEqualTo(before).doesNotContain("draft");

    project.sh("git checkout -q high; git pull -q --rebase origin high");
    cli.run("stack", "restack").exits(0);
    cli.run("stack", "push").exits(0);
    assertThat(project.remote("log --format=%s top")).isEqualTo("t1b\nx1\nh1\nl2\nl1\nStart");
  }

  @Test
  void neitherARebaseElsewhereNorAnEditInAMergeIsOverrun() throws Exception {
    stackByHand();
    project.sh(
        ADD
            + "git checkout -q main; add one b1; git worktree add -q ../beside high; cd ../beside; git rebase -q --exec false low 2> /dev/null || :");
    assertThat(cli.run("stack", "restack", "top").err()).contains("middle of a rebase of high");
    project.sh("git -C ../beside rebase --continue 2> /dev/null; git worktree remove ../beside");

    project.sh(
        ADD
            + "git checkout -q low; git merge -q --no-commit main 2> /dev/null; add fitted merge; git checkout -q main; add two b2");
    assertThat(cli.run("stack", "restack", "top").err()).contains("git merge main");
    project.sh("git checkout -q low; git merge -q --no-edit main");
    cli.run("stack", "restack").exits(0);
    assertThat(project.sh("git show top:fitted top:two")).isEqualTo("merge\nb2");

    project.sh(
        ADD
            + "git checkout -q high; add more h2; git checkout -q top; git merge -q --no-edit high; git checkout -q high; add most h3");
    cli.run("stack", "restack").exits(0);
    assertThat(history("top")).startsWith("t1 h3 h2");
  }

  @Test
  void fromTheBaseWhatIsLeftOfAStackIsStillFoundAfterEachMerge() throws Exception {
    stackByHand();
    project.sh("git checkout -q main; git config branch.low.workbenchBase main");
    cli.run("stack", "push").exits(0);

    for (String merged : List.of("low", "high")) {
      project.elsewhere(
          "git fetch -q; git merge -q --squash origin/%s; git commit -qm %<s; git push -q origin main"
              .formatted(merged));
      cli.run("stack", "restack").exits(0);
      assertThat(cli.run("stack", "push").exits(0).out()).startsWith("Pushed ");
    }

    assertThat(project.remote("log --format=%s top")).isEqualTo("t1\nhigh\nlow\nStart");
    assertThat(project.remote("branch")).doesNotContain("draft");
  }
}
