package io.agentworkbench.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.templates.develop.Develop;
import io.agentworkbench.templates.develop.DevelopRequest;
import io.agentworkbench.templates.develop.DevelopResult;
import io.agentworkbench.templates.develop.Verdict;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Four tasks for {@code develop}, with scripted agents on a real repository. This file also runs by
 * itself on the libraries of 0.1.0, so it uses only what that release has.
 */
public final class DevelopTasks {
  private static final ObjectMapper YAML = new YAMLMapper();
  private static final String REQUEST = "Orders of exactly 50.00 should ship free too.";

  private static final String PROJECT =
      """
      mkdir src test
      cat >README.md <<'.'
      # Shipping

      Works out what a parcle costs to send.
      .
      cat >src/shipping.sh <<'.'
      # Prints the price in cents for a weight in grams.
      price() {
        if [ "$1" -le 1000 ]; then
          echo 490
        else
          echo $((490 + ($1 - 1) / 1000 * 150 + EXTRA))
        fi
      }
      .
      cat >test/run.sh <<'.'
      . src/shipping.sh
      n=0 failed=0
      is() {
        n=$((n + 1))
        if [ "$2" = "$3" ]; then echo "ok $n - $1"; else echo "not ok $n - $1"; echo "# got $2, wanted $3"; failed=1; fi
      }
      echo 'TAP version 13'
      for cases in test/*.cases; do . "./$cases"; done
      echo "1..$n"
      exit $failed
      .
      cat >test/price.cases <<'.'
      is 'a light parcel' "$(price 200)" 490
      is 'one kilogram' "$(price 1000)" 490
      is 'a heavy parcel' "$(price 2500)" 790
      .
      """;

  private static final String FEATURE =
      """
      cat >src/free.sh <<'.'
      FREE_FROM=5000

      # Prints the price in cents for a weight in grams and an order's value in cents.
      quote() {
        if [ "$2" -gt "$FREE_FROM" ]; then
          echo 0
        else
          price "$1"
        fi
      }
      .
      cat >test/free.cases <<'.'
      . src/free.sh
      is 'a small order pays' "$(quote 200 1999)" 490
      is 'a large order is free' "$(quote 200 7500)" 0
      is 'a large and heavy order is free' "$(quote 9000 7500)" 0
      .
      """;

  private static final String FIX =
      """
      sed 's/"$2" -gt/"${2:-0}" -gt/' src/free.sh >new && mv new src/free.sh
      echo 'is "an order without a value pays" "$(quote 200 2>&1)" 490' >>test/free.cases
      """;

  private static final String AMENDMENT =
      """
      sed 's/-gt/-ge/' src/free.sh >new && mv new src/free.sh
      echo 'is "an order at the limit is free" "$(quote 200 5000)" 0' >>test/free.cases
      """;

  private static final String ANSWERS =
      """
      intake:
        reportOnly: false
        deliverables: [The changed files]
        scope: The shipping prices
        nonGoals: [Other carriers]
        risks: []
        intentUnclear: false
        repoResearch: []
        webResearch: []
        ambiguities: []
        screens: []
        assets: []
      TYPO:
        goal: Correct the spelling of parcel in the README
        type: DOCUMENTATION
        acceptanceCriteria: [The README says parcel]
        allowedPaths: [README.md]
        impact: {textOnly: true, files: 1, lines: 2, concerns: []}
      BUG:
        goal: Stop overcharging parcels above one kilogram
        type: DEBUG
        acceptanceCriteria: [A parcel of 2500 g costs 790 cents]
        allowedPaths: [src, test]
        impact: {textOnly: false, files: 1, lines: 2, concerns: []}
      FEATURE:
        goal: Ship orders above 50.00 for free
        type: IMPLEMENT
        acceptanceCriteria: [An order above 5000 cents ships for 0, A small order pays as before]
        allowedPaths: [src, test]
        impact: {textOnly: false, files: 2, lines: 20, concerns: [USER_VISIBLE_BEHAVIOUR]}
      already-red: {unrelated: []}
      diagnose:
        symptom: A parcel of 2500 g costs 940 cents, and should cost 790.
        reproduction: sh test/run.sh fails the case 'a heavy parcel'.
        cause: src/shipping.sh:6 adds one step of 150 cents too many.
        evidence: [Light parcels take the other branch and are right.]
        proposedFix: Drop the extra step. The failing case covers it.
        fixPaths: [src/shipping.sh]
        fixImpact: {textOnly: false, files: 1, lines: 2, concerns: []}
      change: {summary: Changed the one line., criteria: [], concerns: [], decisions: []}
      plan:
        approach: Add quote, which takes the order's value and leaves the weight to price.
        contracts: [price keeps its arguments and results.]
        steps: [Write quote in src/free.sh., Add its cases in test/free.cases.]
        tests: [A small order pays., A large order is free whatever it weighs.]
        risks: [Callers must pass the value in cents.]
        rollback: Remove the two files.
        additionalPaths: []
        concerns: []
        decisions: []
      implement:
        status: DONE
        summary: quote gives 0 for a large order, and otherwise the price by weight.
        requirements: []
        confirmedDecisions: []
        compatibility: Nothing changes for callers of price.
        checksRun: [sh test/run.sh passes.]
        limits: []
        walkthrough:
          callChain: quote compares the value with FREE_FROM, and then calls price.
          abstractions: All amounts are whole cents.
          tradeOffs: The limit is a constant, and not a setting.
          whereToExtend: Further discounts go into quote.
          whereToDebug: Run test/run.sh with sh -x.
        concerns: []
        decisions: []
        objections: []
        knowledge: []
      review:
        summary: The change does what was asked, and its cases cover both branches.
        criteria: []
        findings: []
        undecided: []
        unrecordedDecisions: []
        concerns: []
        seriousTestGap: false
      finding:
        id: ''
        severity: P1
        file: src/free.sh
        line: 5
        issue: An order without a value is not handled.
        evidence: quote 200 prints an error of the shell before the price.
        suggestedFix: Take a missing value as 0.
        reference: AC2
      """;

  enum Task {
    TYPO("Fix the typo in the README."),
    BUG("Heavy parcels cost too much. Find out why, and fix it."),
    FEATURE("Make shipping free for orders over 50."),
    AMENDED_FEATURE(FEATURE.goal);

    final String goal;

    Task(String goal) {
      this.goal = goal;
    }
  }

  /** What a task's agents were sent. Schemas count where they are part of the prompt. */
  record Cost(int calls, long bytes) {}

  /** Has a feature that waits for its review changed, in the way of one release. */
  interface Amender {
    void amend(
        Workbench workbench, Workflow<DevelopRequest, DevelopResult> develop, String request);
  }

  private final Task task;
  private final JsonNode answers;
  private int reviews;
  private int implementations;

  private DevelopTasks(Task task) throws IOException {
    this.task = task;
    answers = YAML.readTree(ANSWERS);
  }

  /**
   * Prints a line for each task and kind of runtime, where an amendment is a request for changes.
   */
  public static void main(String[] arguments) throws Exception {
    for (boolean sessions : List.of(true, false)) {
      for (Task task : Task.values()) {
        Cost cost =
            measure(
                task,
                sessions,
                Files.createTempDirectory(Path.of(arguments[0]), "task"),
                (workbench, develop, request) ->
                    reply(workbench, develop, Reply.requestChanges("dana", request)));
        System.out.println(task + " " + sessions + " " + cost.calls + " " + cost.bytes);
      }
    }
  }

  /**
   * @param sessions whether the runtime has sessions and takes schemas itself, or neither
   */
  static Cost measure(Task task, boolean sessions, Path folder, Amender amender)
      throws IOException, InterruptedException {
    Path root = Files.createDirectory(folder.resolve("shipping"));
    sh(
        root,
        PROJECT.replace(" + EXTRA", task == Task.BUG ? " + 150" : "")
            + "git init -q -b main; git add -A; git -c user.name=T -c user.email=t@example.com -c commit.gpgsign=false commit -qm Start");
    FakeAgentRuntime agents =
        sessions
            ? new FakeAgentRuntime()
            : new FakeAgentRuntime("fake", Set.of(Capability.READ_ONLY, Capability.FILES));
    agents.onAny().answerWith(new DevelopTasks(task)::answer);
    var develop = Develop.builder().checks("sh test/run.sh").build();
    try (Workbench workbench =
        Workbench.builder()
            .runtime(agents)
            .workspace(root)
            .store(RunStores.journal(folder.resolve("state")))
            .build()) {
      workbench.run(develop, DevelopRequest.of(task.goal), RunOptions.defaults().withId("run"));
      if (task == Task.AMENDED_FEATURE) {
        amender.amend(workbench, develop, REQUEST);
      }
      if (task.compareTo(Task.FEATURE) >= 0) {
        reply(workbench, develop, Reply.approve("dana"));
      }
      RunResult<?> run = workbench.result("run");
      if (Verdict.of(run) != Verdict.PASS || !run.rejections().isEmpty()) {
        throw new IllegalStateException(
            task + " did not pass at once: " + run.failures() + run.questions() + run.rejections());
      }
    }
    sh(
        root,
        "sh test/run.sh; "
            + switch (task) {
              case TYPO -> "grep -q parcel README.md";
              case BUG -> "! git diff --quiet src";
              case FEATURE -> "test -f src/free.sh";
              case AMENDED_FEATURE -> "grep -q ':-0}\" -ge' src/free.sh";
            });
    return new Cost(
        agents.requests().size(),
        agents.requests().stream()
            .mapToLong(request -> request.prompt().getBytes(StandardCharsets.UTF_8).length)
            .sum());
  }

  static void reply(
      Workbench workbench, Workflow<DevelopRequest, DevelopResult> develop, Reply reply) {
    RunResult<?> run = workbench.result("run");
    if (Verdict.of(run) != Verdict.NEEDS_DEVELOPER_REVIEW) {
      throw new IllegalStateException("No review is due: " + run.failures() + run.questions());
    }
    workbench.answer("run", run.questions().getFirst().id(), reply);
    workbench.resume(develop, "run").await();
  }

  private ObjectNode brief() {
    return answers.path(task == Task.AMENDED_FEATURE ? "FEATURE" : task.name()).deepCopy();
  }

  private AgentResult answer(AgentRequest request) throws IOException, InterruptedException {
    String step = request.step().replaceFirst(".*/", "");
    ObjectNode answer = answers.path(step.equals("fix") ? "implement" : step).deepCopy();
    switch (step) {
      case "intake" -> answer.setAll(brief());
      case "change" ->
          sh(
              request.workspace(),
              task == Task.TYPO
                  ? "sed s/parcle/parcel/ README.md >new && mv new README.md"
                  : "sed 's/ + 150))/))/' src/shipping.sh >new && mv new src/shipping.sh");
      case "implement" -> sh(request.workspace(), implementations++ == 0 ? FEATURE : AMENDMENT);
      case "fix" -> sh(request.workspace(), FIX);
      case "review" -> {
        answer.set("filesReviewed", request.data().get("changed files"));
        if (task == Task.AMENDED_FEATURE && reviews++ == 0) {
          answer.withArrayProperty("findings").add(answers.path("finding"));
        }
      }
      default -> {}
    }
    String contract = request.data().getOrDefault("task contract", TextNode.valueOf("")).asText();
    Pattern.compile("(?m)^- (AC\\d+):")
        .matcher(contract)
        .results()
        .forEach(
            id -> {
              if (answer.has("criteria")) {
                answer
                    .withArrayProperty("criteria")
                    .addObject()
                    .put("id", id.group(1))
                    .put("result", "MET")
                    .put("evidence", "Its case passes.");
              }
              if (answer.has("requirements")) {
                answer
                    .withArrayProperty("requirements")
                    .addObject()
                    .put("id", id.group(1))
                    .put("where", "src/free.sh:5")
                    .put("test", "test/free.cases");
              }
            });
    return AgentResult.builder()
        .output(answer)
        .model(step.equals("review") ? "gpt-6" : "claude-opus")
        .session(request.session().orElse(request.step()))
        .build();
  }

  private static void sh(Path folder, String script) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder("sh", "-ec", script)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.waitFor() != 0) {
      throw new IllegalStateException(script + "\nfailed: " + output);
    }
  }
}
