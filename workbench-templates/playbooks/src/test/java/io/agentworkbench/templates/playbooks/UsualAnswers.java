package io.agentworkbench.templates.playbooks;

import static io.agentworkbench.templates.playbooks.Checkout.review;
import static io.agentworkbench.templates.playbooks.Checkout.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.testing.FakeAgentRuntime;

/**
 * Agents that put "hello" into app.txt, test first. Rules that a test has added come before them.
 */
final class UsualAnswers {
  static final String TEST = "tests/hello.sh";

  private UsualAnswers() {}

  static JsonNode plan(String testFile, String questions) {
    return yaml(
        "{title: Greet, criteria: [It says hello], testFiles: ['"
            + testFile
            + "'], findings: [It is text], questions: ["
            + questions
            + "]}");
  }

  static JsonNode diagnosis(String testFile, boolean shown) {
    return yaml(
        "{title: Greet, symptom: It says old, expected: It says hello, cause: Line 1 is stale, reproduction: cat app.txt, fix: Reword, testFiles: ["
            + testFile
            + "], shownByFailingCheck: "
            + shown
            + "}");
  }

  static JsonNode cause(boolean needsPerson) {
    return yaml(
        "{symptom: Red, cause: A typo, repair: Spell it, needsPerson: " + needsPerson + "}");
  }

  static JsonNode verdict(String result) {
    return yaml("{criteria: [{number: 1, result: " + result + ", evidence: Seen in app.txt}]}");
  }

  static void add(FakeAgentRuntime agents) {
    agents.onStep("plan").answer(plan(TEST, ""));
    agents.onStep("brainstorm").answer(yaml("{approaches: [Edit it, Generate it]}"));
    agents
        .onStep("design")
        .answer(yaml("{approach: Edit it, interfaces: [], steps: [Reword], risks: []}"));
    agents.onStep("diagnose").answer(diagnosis(TEST, false));
    agents.onStep("write-test").writing(TEST, "grep -q hello app.txt\n").answer("It fails.");
    agents.onRole("implementer").writing("app.txt", "hello\n").answer("It passes.");
    agents.onStep("debug").answer(cause(false));
    agents.onStep("verify").answer(verdict("MET"));
    agents.onStep("review").answerWith(review());
  }
}
