package io.agentworkbench.templates.develop.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.blocks.Severity;
import io.agentworkbench.templates.develop.answers.Concern;
import io.agentworkbench.templates.develop.answers.DirectChange;
import io.agentworkbench.templates.develop.answers.Impact;
import io.agentworkbench.templates.develop.answers.Ruling;
import io.agentworkbench.templates.develop.internal.state.Findings;
import io.agentworkbench.templates.develop.internal.state.Level;
import io.agentworkbench.templates.develop.internal.state.Point;
import io.agentworkbench.workspace.FileChange;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
  @ParameterizedTest
  @CsvSource({
    "true,1,900,,L0",
    "true,2,2,,L2",
    "false,1,50,,L1",
    "false,1,51,,L2",
    "false,2,2,,L2",
    "false,0,0,,L2",
    "false,1,1,SECURITY,L2",
    "true,1,1,USER_VISIBLE_BEHAVIOUR,L2"
  })
  void theLevelComesFromTheImpact(
      boolean textOnly, int files, int lines, Concern concern, Level level) {
    assertThat(
            Levels.estimate(new Impact(textOnly, files, lines, Stream.ofNullable(concern).toList()))
                .level())
        .isEqualTo(level);
  }

  @ParameterizedTest
  @CsvSource({
    "L1,App.java,25,25,false,L1",
    "L1,App.java,25,26,false,L2",
    "L1,logo.png,0,0,true,L2",
    "L1,a.md,51,0,false,L2",
    "L0,a.md,500,0,false,L0",
    "L0,AGENTS.md,1,1,false,L2",
    "L0,.claude/agents/tester.md,1,0,false,L2",
    "L0,App.java,1,1,false,L1",
    "L0,requirements.txt,1,0,false,L1",
    "L0,App.java,51,0,false,L2",
    "L1,web/package.json,1,1,false,L2",
    "L1,bin/test,1,1,false,L2",
    "L1,lib/a.py,1,1,false,L1"
  })
  void theRealDiffCorrectsIt(
      Level claimed, String path, int added, int deleted, boolean binary, Level level) {
    Diff diff =
        new Diff(
            "tree",
            List.of(new FileChange(path, FileChange.Kind.MODIFIED, binary, added, deleted, "")));
    Evidence evidence = Evidence.withoutChecks(diff);

    assertThat(
            Levels.correction(
                    claimed,
                    evidence,
                    new DirectChange("", List.of(), List.of(), List.of(), List.of()),
                    List.of("lint lib/a.py && ./bin/test"))
                .map(Levels.Choice::level)
                .orElse(claimed))
        .isEqualTo(level);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"AC2;ac1: greets|''", "AC1;AC1|AC2", "AC1;AC21|AC2", "first;second|''", "first|AC2"})
  void criteriaAreMatchedByIdOrElseInOrder(String entries, String missing) {
    assertThat(
            String.join(
                ";", Criteria.missing(List.of("AC1", "AC2"), List.of(entries.split(";", -1)))))
        .isEqualTo(missing);
  }

  @Test
  void aReviewersOwnNumberingNeitherMergesNorHidesFindings() {
    Findings first =
        Findings.NONE.verified(List.of(report(1, "F1", 3), report(1, "F1", 9)), true, Set.of());
    Ruling dismissal = new Ruling(Ruling.Result.DISMISSED, "r", "e");
    Findings ruled =
        first.replacing(
            first
                .points()
                .getFirst()
                .withArbitration(new Point.Arbitration(dismissal, null, false)));

    Findings second =
        ruled.verified(
            List.of(report(2, "F1", 3), report(2, "F1", 40), report(2, "f2", 12)), true, Set.of());

    assertThat(first.open()).extracting(Point::id).containsExactly("F1", "F2");
    assertThat(second.open())
        .extracting(point -> point.id() + ":" + point.finding().line())
        .containsExactly("F2:12", "F3:40");
  }

  private static Point.Report report(int round, String id, int line) {
    return new Point.Report(
        "reviewer",
        Optional.empty(),
        round,
        new Finding(id, Severity.P1, "a.c", line, "i", "e", "f", ""),
        false);
  }
}
