package io.agentworkbench.templates.definitions;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.DefinitionException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class YamlMistakesTest {
  private static final String START =
      """
      name: w
      inputs: {text: string, count: integer, list: [string], risk: low | high}
      steps:
        - {id: review, agent: Review., output: {blockers: [string], ok: boolean}}
      """;

  @TempDir Path folder;

  private static List<String> problems(String yaml) {
    try {
      YamlWorkflows.create().parse(yaml, "f.yaml");
      return List.of();
    } catch (DefinitionException e) {
      return e.problems().stream().map(Object::toString).toList();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          {agent: Go., readonly: true} => unknown key 'readonly'. Did you mean 'readOnly'?
          {agent: "${txet}"} => ${txet} is no input or earlier step. Did you mean 'text'?
          {agent: "${review.blocker}"} => there is no field 'blocker'. Did you mean 'blockers'?
          {agent: "${text.length}"} => It is of type string
          {agent: "${list.first}"} => It is a list
          {agent: "${{ text }}"} => a reference is ${name}
          {id: me, agent: "${me}"} => has not ended
          {agent: " "} => 'agent' is blank
          {ask: ""} => 'ask' is blank
          {agent: reviewer, prompt: Go.} => the prompt is the value of 'agent'
          {run: make} => the step does not say what it is
          {agent: Go., output: string | null} => a choice of words, not of types
          {agent: Go., output: strng} => Did you mean 'string'?
          {agent: Go., output: [a, b]} => For a choice write a | b
          {agent: Go., readOnly: true, mayWrite: src} => contradicts
          {agent: Go., retries: 2} => Add a 'critic'
          {agent: Go., timeout: soon} => a time such as 90s
          {agent: Go., skills: tdd} => there is no skill 'tdd'
          {agent: Go., critic: be good} => a critic has one of
          {agent: Go., critic: {agent: "like ${text}"}} => criteria cannot hold references
          {agent: Go., notify: Hi.} => both 'agent' and 'notify'
          {agent: } => 'agent' needs a value
          {id: review, agent: Again.} => the name 'review' is already taken
          {id: text, agent: Again.} => the name 'text' is already taken
          {id: a.b, agent: Go.} => cannot be a name
          Review it => a step is keys with values
          {command: [ls], critic: {agent: Good.}, retries: 2} => a critic would have this step run again
          {tool: pay, critic: {agent: Good.}} => a critic would have this step run again
          {notify: Hi, critic: {agent: Good.}, retries: 2} => only an agent, a command or a tool takes a critic
          {command: CI=true npm test} => [sh, -c,
          {command: cd web} => no shell reads this command
          {command: ls ~/notes} => no shell reads this command
          {branch: "${review.ok}", cases: {yes: [{notify: Hi.}]}, else: [{notify: No.}]} => the value is never 'yes'
          {branch: "${count}", cases: {one: [{notify: Hi.}]}, else: [{notify: No.}]} => so it is never 'one'
          agent: Fix issue #${count} => starts a comment
          notify: Posted in #releases today => starts a comment
          {command: "ls | wc"} => no shell reads this command
          {command: []} => the command is empty
          {command: ["${text}"]} => the program cannot be a reference
          {command: [sh, -c, "echo ${text}"]} => would be run as code
          {command: [env, /bin/bash, -e, -lc, "${text}"]} => would be run as code
          {artifact: a.md} => 'content' is missing
          {gate: {}} => the gate has no rules
          {gate: {rule: []}} => would always hold
          {gate: "${text}"} => must be boolean
          {gate: "${text} > 3"} => must be number
          {gate: "${count} == many"} => never equal
          {gate: "${risk} == hihg"} => Did you mean 'high'?
          {gate: "${count} = 3"} => a condition is
          {gate: "${count} > 1 and ${review.ok}"} => write a list of conditions
          {branch: "${review.ok}"} => 'then' is missing
          {branch: "${risk}", cases: {low: [{notify: Hi.}]}} => there is no case for high
          {pipeline: [{notify: Hi.}], over: "${text}"} => 'over' must be a list
          {pipeline: [{notify: Hi.}], over: "${list}", key: "${text}"} => must refer to ${item} alone
          {parallel: [{id: a, agent: A.}, {id: a, agent: B.}]} => two steps here are called 'a'
          {group: [{agent: A.}, {agent: B.}, {notify: "${agent}"}]} => Give each an id
          {agent: "${inputs.text}"} => needs no 'inputs.'
          agent: Fix issue #12 and test it => starts a comment
          {parallel: [{id: a, agent: A.}, {agent: "${a}"}]} => cannot be seen from here
          {loop: [{agent: A.}]} => 'maxRounds' is missing
          {loop: [{agent: A.}], maxRounds: 2, start: 0} => a round gives string
          {group: []} => the list has no steps
          {group: [{command: ls}, {gate: "${command.succeeded}"}]} => give it 'mayFail: true'
          {group: [{approval: Go.}, {gate: "${approval.approved}"}]} => 'mayRefuse: true'
          {call: other} => there is no workflow 'other'
          {script: {language: sh, text: "echo ${text}"}} => would be run as code
          {script: {language: pyton, text: pass}} => Did you mean 'python'?
          """)
  void aMistakeIsOneProblemWithItsLineAndRemedy(String step, String message) {
    assertThat(problems(START + "  - " + step + "\n"))
        .singleElement()
        .asString()
        .startsWith("f.yaml:5: ")
        .contains(message);
  }

  @Test
  void allMistakesAreListedAndAReferenceToALaterStepNamesItsLine() {
    assertThat(
            problems(
                """
                name: w
                descripton: x
                steps:
                  - agent: Fix ${review}.
                  - id: review
                    agnet: Review.
                """))
        .satisfiesExactly(
            first -> assertThat(first).startsWith("f.yaml:2:").contains("'description'?"),
            second -> assertThat(second).startsWith("f.yaml:4:").contains("later step, on line 5"),
            third -> assertThat(third).startsWith("f.yaml:5:").contains("Give it one of: agent"),
            fourth -> assertThat(fourth).startsWith("f.yaml:6:").contains("Did you mean 'agent'?"));
  }

  @Test
  void anInputThatIsOnlyWrittenInDoubleBracesIsAMistake() {
    String start = "name: w\ninputs: {goal: string}\nsteps:\n";
    assertThat(problems(start + "  - agent: Fix {{ goal }}.\n"))
        .containsExactly("f.yaml:2: {{goal}} is not a reference. Write ${goal}.");
    assertThat(problems(start + "  - agent: Put ${goal} where the page says {{goal}}.\n"))
        .isEmpty();
  }

  @Test
  void aTextOfSeveralLinesIsNotCutAtAHashEither() {
    assertThat(problems(START + "  - agent: Read the log,\n      then close #12 for good\n"))
        .singleElement()
        .asString()
        .contains("starts a comment");
    assertThat(problems(START + "  - agent: |\n      Close #12\n  - notify: 'In #ops'\n"))
        .isEmpty();
  }

  @Test
  void aWindowsPathInDoubleQuotesNamesTheBackslash() {
    assertThatThrownBy(() -> problems("name: w\nsteps:\n  - agent: \"Read C:\\Users\\me\"\n"))
        .hasMessageContainingAll("f.yaml:3:", "Use 'single quotes'");
  }

  @Test
  void filesThatAreNoWorkflowsSaySo() {
    assertThat(problems("")).anyMatch(problem -> problem.contains("'steps' is missing"));
    assertThat(problems("name: hi\nexamples: [hi]"))
        .singleElement()
        .asString()
        .contains("is an intent");
    assertThat(problems("- a\n")).singleElement().asString().contains("must be keys with values");
    assertThat(problems("name: w\ninputs: {n: {type: integer, default: x}}\nsteps: [notify: Hi]"))
        .containsExactly("f.yaml:2: the value must be of type integer.");
  }

  @Test
  void aFileHoldsAThousandSteps() {
    IntFunction<String> file =
        steps ->
            IntStream.range(0, steps)
                .mapToObj(n -> "  - {id: s" + n + ", notify: Hi}\n")
                .collect(joining("", "name: w\nsteps:\n", ""));
    assertThat(problems(file.apply(1_000))).isEmpty();
    assertThat(problems(file.apply(1_001)))
        .singleElement()
        .asString()
        .contains("more than 1000 steps");
  }

  @Test
  void aSmallFileCannotDescribeAHugeValue() {
    String doubling =
        IntStream.range(1, 60)
            .mapToObj(
                n ->
                    "  - {id: s%d, group: [notify: Hi], output: {a: '${s%d}', b: '${s%2$d}'}}\n"
                        .formatted(n, n - 1))
            .collect(joining("", "name: w\nsteps:\n  - {id: s0, agent: Go.}\n", ""));
    assertThat(problems(doubling).getFirst())
        .startsWith("f.yaml:13: the value has more than 2000 fields");
  }

  @Test
  void callsAreCheckedAgainstTheOtherFile() {
    Bench bench = new Bench(folder);
    bench.write("b.yaml", "name: b\ninputs: {topic: string, n: integer}\nsteps: [agent: Go.]\n");
    Path caller =
        bench.write(
            "a.yaml", "name: a\nsteps:\n  - call: b\n    with:\n      topik: x\n      n: many\n");
    assertThatThrownBy(() -> YamlWorkflows.create().load(caller))
        .hasMessageContainingAll(
            "a.yaml:4: 'b' needs the input 'topic'",
            "a.yaml:5: 'b' has no input 'topik'. Did you mean 'topic'?",
            "a.yaml:6: the input 'n' of 'b' is of type integer, not string");
    bench.write("b.yaml", "name: b\nsteps: [call: a.yaml]\n");
    assertThatThrownBy(() -> YamlWorkflows.create().load(caller))
        .hasMessageContaining("circle: a.yaml -> b.yaml -> a.yaml");
  }
}
