package io.agentworkbench.engine.internal.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.CommandResult;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an isolated run's agents are given, and what they cannot reach. */
class PrivateCheckoutIT extends IsolatedRuns {
  private static final Workflow<String, String> WORK = flow(f -> {});

  @Test
  void itStartsAsTheTreeWasAndNothingOfTheUsersCanBeLostFromIt() throws Exception {
    Sandbox.repository(temp.resolve("lib"), "echo lib > l");
    repo.sh(
        """
        git -c protocol.file.allow=always submodule -q add ../lib; git commit -qm lib; echo edited >> lib/l
        echo stashed >> a; git stash -q -- a; echo staged > a; git add a; echo working > a; git tag v1
        git remote add origin ../lib; mkdir -p data .git/hooks; echo db > data/db; echo : > .git/hooks/pre-commit
        """);
    String status =
        "git status --short --branch; git log --format=%s v1; git show :a; git -C lib status -s; cat .env";
    String before = repo.everything();
    works(
        status
            + """
            ; test ! -e data; test -z "$(git stash list; git remote; ls .git/hooks)"
            git fsck --no-dangling; git reset -q --hard; git clean -qfdx; git -C lib reset -q --hard; git tag -d v1 > /dev/null
            chmod -R u+w .git/objects; find .git/objects -type f -exec sh -c 'echo > "$1"' - {} ';'
            """,
        ":");

    RunResult<String> result =
        is(RunStatus.BLOCKED, workbench.run(flow(f -> f.blocked("no", "No.")), "", ISOLATED));

    assertThat(repo.everything()).isEqualTo(before);
    assertThat(workbench.events("run", 0))
        .filteredOn(entry -> entry.event() instanceof Event.CallFinished)
        .singleElement()
        .extracting(entry -> ((Event.CallFinished) entry.event()).value().path("text").asText())
        .isEqualTo("." + repo.sh(status) + ".");
    assertThat(result.checkout()).contains(fake.requests().getFirst().workspace());
    assertThat(changed()).containsExactly("a", "lib/l", "n", "notes");
  }

  @Test
  void checksRunTheCheckoutsCodeWhateverLeadsToTheUsers() throws Exception {
    Sandbox.folder(temp.resolve("shared")).sh("echo shared > dep");
    repo.sh(
        """
        mkdir -p pkg node_modules .venv/bin .venv/lib/site-packages data; echo old > pkg/code
        ln -s ../pkg node_modules/relative; ln -s "$PWD/pkg" node_modules/absolute; ln -s "$PWD/pkg" link
        ln -s repo ../alias; ln -s "$(dirname "$PWD")/alias/pkg" aliased; git add pkg link; git commit -qm pkg
        echo '*' > .venv/.gitignore; touch .venv/pyvenv.cfg; echo "$PWD/pkg" > .venv/lib/site-packages/own.pth
        printf '#!/bin/sh\\ncat %s/pkg/code\\n' "$PWD" > .venv/bin/tool; chmod +x .venv/bin/tool
        echo seed > data/seed; echo db > data/db; echo data/seed > .worktreeinclude
        echo vendor >> .gitignore; ln -s ../shared vendor
        """);
    works(
        "echo new > pkg/code; echo spoilt > vendor/dep; echo spoilt > data/seed; test ! -e data/db",
        ":");
    String check =
        "cat node_modules/*/code link/code aliased/code $(cat .venv/lib/*/own.pth)/code %s/pkg/code; .venv/bin/tool"
            .formatted(repo.root());
    Workflow<String, String> workflow =
        Workflow.define(
            "test",
            String.class,
            String.class,
            (flow, input) -> {
              flow.agent("work").prompt("Work.");
              return flow.check("check", "sh", "-c", check).map(CommandResult::output);
            });

    RunResult<String> result = is(RunStatus.COMPLETED, workbench.run(workflow, "", ISOLATED));

    assertThat(result.output()).isEqualTo("new\n".repeat(7));
    assertThat(changed()).containsExactly("pkg/code");
    assertThat(calls("check")).isOne();
    assertThat(repo.sh("cat pkg/code vendor/dep data/seed")).isEqualTo("new\nshared\nseed\n");
  }

  @Test
  void variablesAndPythonsOutsideTheTreeAreLedToTheCheckout() throws Exception {
    Sandbox.folder(temp.resolve("copy")).sh("mkdir -p .venv/bin src lib/pkg");
    Sandbox.folder(temp.resolve("env/lib/python3.12/site-packages"))
        .sh(
            "echo %s/src > own.pth; echo \"MAPPING = {'pkg': '%<s/lib/pkg'}\" > __editable___finder.py"
                .formatted(repo.root()));
    Map<String, String> variables = new HashMap<>();
    variables.put(
        "PATH", "%s/.venv/bin:%<s/tools:%<s2/bin:%s/env/bin".formatted(repo.root(), temp));
    variables.put("HOME", repo.root().toString());

    new Relocation(repo.root(), temp.resolve("copy")).inEnvironment(variables);

    assertThat(variables)
        .containsEntry(
            "PATH", "%s/copy/.venv/bin:%<s/repo/tools:%<s/repo2/bin:%<s/env/bin".formatted(temp))
        .containsEntry("PYTHONPATH", "%s/copy/lib:%<s/copy/src".formatted(temp))
        .containsEntry("HOME", repo.root().toString());
  }

  @Test
  void worktreesGetTheSameAndSetupRunsOnceInEach() throws Exception {
    works(":", ":");
    Workflow<String, String> workflow =
        flow(
            f -> {
              f.worktree(
                  "w",
                  w -> w.check("inner", "sh", "-c", "test -f .env && test $(cat data/made) = x"));
              f.ask("more", "More?");
              f.check("outer", "sh", "-c", "test $(cat data/made) = x");
            });
    try (Workbench broken = builder().setup("sh", "-c", "echo no network; exit 7").build()) {
      Failure failure =
          is(RunStatus.FAILED, broken.run(workflow, "", ISOLATED)).failures().getFirst();
      assertThat(failure.message()).contains("setup command", "7");
      assertThat(failure.detail()).contains("no network");
      assertThat(fake.requests()).isEmpty();
    }
    try (Workbench mended =
        builder().setup("sh", "-c", "mkdir -p data; echo x >> data/made").build()) {
      Question question =
          is(RunStatus.WAITING, mended.resume(workflow, "run").await()).questions().getFirst();
      mended.answer("run", question.id(), Reply.value("me", "no"));
      is(RunStatus.COMPLETED, mended.resume(workflow, "run").await());
    }
    assertThat(repo.root().resolve("data")).doesNotExist();
    assertThat(repo.sh("git worktree list")).hasLineCount(1);
  }

  @Test
  void documentsReachTheProjectAtOnceWhereGitIgnoresThem() throws Exception {
    works("mkdir -p .agents/workflow; echo plan > .agents/workflow/plan.md; echo b > a", ":");
    Workflow<String, String> workflow =
        flow(
            f -> {
              f.report(
                      "status",
                      Ref.of(".agents/workflow/status.md"),
                      Ref.of(""),
                      (any, run) -> run.status().name())
                  .inWorkspace();
              f.artifact("data/built", Ref.of("built")).inWorkspace();
              f.approval("go");
              f.check("read", "grep", "-q", "edited", ".agents/workflow/plan.md");
            });
    String status = repo.sh("git status --short");

    RunResult<String> result = is(RunStatus.WAITING, workbench.run(workflow, "", ISOLATED));
    assertThat(repo.sh("cat .agents/workflow/*.md; git status --short"))
        .isEqualTo("plan\nWAITING" + status);

    repo.sh("test ! -e data; echo edited > .agents/workflow/plan.md");
    workbench.answer("run", result.questions().getFirst().id(), Reply.approve("me"));
    is(RunStatus.COMPLETED, workbench.resume(workflow, "run").await());
    assertThat(repo.sh("cat .agents/workflow/*.md a data/built"))
        .isEqualTo("edited\nCOMPLETEDb\nbuilt");
    assertThat(workbench.artifact("run", "data/built")).asString().isEqualTo("built");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mkdir w",
        "git init -q w",
        "git clone -q --depth 1 file://$PWD/repo w",
        "git clone -q --shared repo w",
        "git -C repo worktree add -q --detach ../w",
        "mkdir repo/sub; ln -s repo/sub w"
      })
  void everyKindOfWorkspaceGetsItsChange(String making) throws Exception {
    new Sandbox(temp).sh(making + "; echo draft > w/draft");
    works("test -f draft; echo made > made; git log > /dev/null 2>&1 || test ! -e a", ":");

    is(RunStatus.COMPLETED, workbench.run(WORK, "", ISOLATED.withWorkspace(temp.resolve("w"))));

    assertThat(temp.resolve("w/made")).hasContent("made");
    assertThat(changed()).containsExactly("made");
  }

  @Test
  void aRemovedCheckoutComesBackWithItsWork() throws Exception {
    works("echo b > a; rm n; echo made > made", ":");
    repo.sh("git commit -qam mine");
    RunResult<String> result = workbench.run(flow(f -> f.blocked("no", "No.")), "", ISOLATED);
    Disk.delete(result.checkout().orElseThrow());

    assertThat(changed()).containsExactly("a", "made", "n");
    assertThat(workbench.prune(Duration.ZERO)).isEmpty();
    is(RunStatus.COMPLETED, workbench.resume(WORK, "run").await());

    assertThat(repo.sh("cat a made; test ! -e n")).isEqualTo("b\nmade\n");
    assertThat(fake.requests()).hasSize(1);
  }

  @Test
  void whatTheOwnerMakesInItAndNoDeliveryTakesKeepsIt() throws Exception {
    works("echo b > a; mkdir data; echo x > data/agents", ":");
    Workflow<String, String> workflow =
        flow(
            f -> {
              f.command("later", "true");
              f.approval("go");
            });
    RunResult<String> result = is(RunStatus.WAITING, workbench.run(workflow, "", ISOLATED));
    Path checkout = result.checkout().orElseThrow();
    sh(
        checkout,
        """
        echo mine > data/mine; echo MORE=1 >> .env; mkdir node_modules; echo x > node_modules/x
        git checkout -qb idea; echo idea > idea; git add idea; git commit -qm idea; git checkout -q main
        echo shelved > shelved; git stash -qu -- shelved""");
    workbench.answer("run", result.questions().getFirst().id(), Reply.approve("me"));

    result = is(RunStatus.COMPLETED, workbench.resume(workflow, "run").await());

    assertThat(repo.sh("cat a")).isEqualTo("b\n");
    assertThat(result.messages().toString())
        .containsPattern("made there: .env, commit \\w+, data/mine, stash \\w+\\. ");
    assertThat(workbench.prune(Duration.ZERO)).isEmpty();

    repo.sh(
        "mkdir data; cd '%s'; cp .env \"$OLDPWD\"; cp data/mine \"$OLDPWD/data\"; git stash clear"
            .formatted(checkout));
    assertThat(workbench.prune(Duration.ZERO)).isEmpty();
    repo.sh("git fetch -q '%s' idea:idea".formatted(checkout));
    assertThat(workbench.prune(Duration.ZERO)).containsExactly("run");
  }
}
