package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Reply;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/**
 * Agents and people behave at random on a real repository. What a pass must mean is taken from the
 * tree and from what they were scripted to do, not from the workflow's own record.
 */
@PropertyDefaults(tries = 15)
class PassPropertyTest {
  enum Size {
    SMALL,
    LARGE,
    PUBLIC
  }

  enum Writer {
    GOOD,
    BREAKS_THE_CHECK,
    WRITES_TOO_MUCH,
    DOES_NOTHING,
    TOUCHES_THE_USERS_FILE
  }

  enum Reviewer {
    CLEAN("{}"),
    ADVISES("findings: [" + Scene.finding("", "P2", 1, "A nit") + "]"),
    FINDS_P1("findings: [" + Scene.P1 + "]"),
    FINDS_P0("findings: [" + Scene.finding("F1", "P0", 1, "It loses data") + "]"),
    FINDS_A_CRITERION_UNMET(
        "criteria: [{id: AC1, result: MET, evidence: e}, {id: AC2, result: NOT_MET, evidence: e}]"),
    CANNOT_CHECK(
        "criteria: [{id: AC1, result: COULD_NOT_CHECK, evidence: e}, {id: AC2, result: MET, evidence: e}]"),
    SKIPS_THE_FILE("filesReviewed: []"),
    ANSWERS_JUNK("Approved!");

    final String answer;

    Reviewer(String answer) {
      this.answer = answer;
    }
  }

  enum Person {
    APPROVES,
    APPROVES_AND_EDITS,
    APPROVES_AND_BREAKS,
    REJECTS,
    ASKS
  }

  record Play(
      Size size,
      boolean productDecision,
      boolean sameFamily,
      List<Writer> writers,
      List<Reviewer> reviewers,
      List<Person> person) {}

  @Property(seed = "31", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
  void aPassMeansThatEveryConditionHolds(@ForAll("plays") Play play) throws Exception {
    Path folder = Files.createTempDirectory("develop-property");
    Scene scene = new Scene(folder);
    try {
      Verdict verdict = perform(play, scene);
      Statistics.collect(verdict == Verdict.PASS);
      Statistics.coverage(
          seen -> {
            seen.check(true).percentage(share -> share >= 20);
            seen.check(false).percentage(share -> share >= 20);
          });
    } finally {
      scene.sh("rm -rf '" + folder + "'");
    }
  }

  @Provide
  Arbitrary<Play> plays() {
    return Combinators.combine(
            Arbitraries.of(Size.class),
            Arbitraries.of(true, false, false),
            Arbitraries.integers()
                .between(0, 9)
                .withDistribution(net.jqwik.api.RandomDistribution.uniform())
                .map(n -> n == 5),
            mostly(Writer.GOOD).list().ofSize(4),
            mostly(Reviewer.CLEAN).list().ofSize(4),
            mostly(Person.APPROVES).list().ofMinSize(1).ofMaxSize(4))
        .as(Play::new);
  }

  private static <T extends Enum<T>> Arbitrary<T> mostly(T usual) {
    return Arbitraries.oneOf(Arbitraries.just(usual), Arbitraries.of(usual.getDeclaringClass()));
  }

  private static Verdict perform(Play play, Scene scene) throws Exception {
    List<String> reviewed = script(play, scene);
    boolean decided = false;
    String approved = "nothing";
    RunResult<DevelopResult> run = scene.run();
    for (Person person : play.person()) {
      if (run.status() != RunStatus.WAITING) {
        break;
      }
      boolean developer = Verdict.of(run) == Verdict.NEEDS_DEVELOPER_REVIEW;
      Reply reply =
          switch (person) {
            case REJECTS -> Reply.requestChanges("dana", "Not like this");
            case ASKS -> Reply.requestClarification("dana", "Why?");
            default -> Reply.approve("dana");
          };
      decided |= !developer && person != Person.ASKS;
      approved = developer && reply.approved() ? scene.read("src/app.txt") : "nothing";
      scene.answer(reply);
      if (developer
          && (person == Person.APPROVES_AND_EDITS || person == Person.APPROVES_AND_BREAKS)) {
        scene.sh(
            "echo "
                + (person == Person.APPROVES_AND_BREAKS ? "broken" : "edited")
                + " >>src/app.txt");
      }
      run = scene.resume();
    }

    if (Verdict.of(run) == Verdict.PASS) {
      String code = scene.read("src/app.txt");
      scene.is(Verdict.PASS).sh(Scene.CHECK);
      assertThat(code).isNotEqualTo("old\n");
      assertThat(scene.read("notes.txt")).isEqualTo(Scene.USERS_NOTES);
      if (play.size() != Size.SMALL
          || code.lines().count() > 49
          || scene.steps().contains("plan")) {
        assertThat(reviewed).last().isEqualTo(code);
        assertThat(play.reviewers().get(Math.min(reviewed.size(), 4) - 1))
            .isIn(Reviewer.CLEAN, Reviewer.ADVISES);
        int before = reviewed.size() - 2;
        if (before >= 0 && reviewed.get(before).equals(code)) {
          assertThat(play.reviewers().get(Math.min(before, 3)))
              .isNotIn(Reviewer.FINDS_P0, Reviewer.FINDS_P1);
        }
        assertThat(play.sameFamily()).isFalse();
        assertThat(decided).isEqualTo(play.productDecision());
      }
      if (play.size() == Size.PUBLIC) {
        assertThat(approved).isEqualTo(code);
      }
    }
    return Verdict.of(run);
  }

  /** Scripts the agents, and gives the list of the trees that the reviewer gets to see. */
  private static List<String> script(Play play, Scene scene) {
    AtomicInteger turns = new AtomicInteger();
    Scene.Deed write =
        in -> {
          int turn = turns.getAndIncrement();
          in.sh(
              switch (play.writers().get(turn % 4)) {
                case GOOD -> "echo hello " + turn + " >src/app.txt";
                case BREAKS_THE_CHECK -> "echo broken >src/app.txt";
                case WRITES_TOO_MUCH -> "seq 50 >src/app.txt";
                case DOES_NOTHING -> "true";
                case TOUCHES_THE_USERS_FILE -> "echo hello | tee src/app.txt >notes.txt";
              });
        };
    List<String> reviewed = new CopyOnWriteArrayList<>();
    scene
        .says(
            "intake",
            "impact: "
                + switch (play.size()) {
                  case SMALL -> Scene.impact(1, 5);
                  case LARGE -> Scene.impact(2, 90);
                  case PUBLIC -> Scene.impact(1, 1, "PUBLIC_API");
                })
        .says(
            "plan",
            play.productDecision()
                ? "decisions: [" + Scene.decision("PRODUCT", "AGENT_PROPOSAL") + "]"
                : "{}")
        .does("change", write)
        .does("implement", write)
        .does("fix", write)
        .does("review", in -> reviewed.add(in.read("src/app.txt")))
        .says(
            "review",
            play.reviewers().stream().map(reviewer -> reviewer.answer).toArray(String[]::new));
    if (play.sameFamily()) {
      scene.models.put("reviewer", "deepseek-other");
    }
    return reviewed;
  }
}
