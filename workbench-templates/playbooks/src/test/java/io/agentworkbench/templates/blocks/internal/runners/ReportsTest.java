package io.agentworkbench.templates.blocks.internal.runners;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.templates.blocks.TestCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reports of the real runners, cut down to the cases that are easy to get wrong. */
class ReportsTest {
  @Test
  void tapNamesTestsBySuiteAndCountsNoEmptyOne() {
    assertThat(
            printed(
                """
        TAP version 13
        # Subtest: sum
            ok 1 - good \\# 1
              ---
              duration_ms: 25.7581
              ...
            ok 2 - soon # TODO
            ok 3 - why # SKIP not yet
            1..3
        ok 1 - sum
        ok 2 - empty
          ---
          type: 'suite'
          ...
        not ok 2 - test/b.test.js
        1..3
        """))
        .containsExactly(
            "PASSED sum > good # 1",
            "SKIPPED sum > soon",
            "SKIPPED sum > why",
            "FAILED test/b.test.js");
  }

  @Test
  void specCountsEachFailureOnceAndEachRun() {
    String run =
        """
        ▶ outer
          ﹣ why (5.928327ms) # not yet
          ✖ bad (0.873805ms)
        ✖ outer (55.998326ms)
        ℹ tests 3

        ✖ failing tests:

        test at test/a.test.js:5:32
        ✖ bad (0.873805ms)
          'no'
        """;

    assertThat(printed(run + "✔ good (1.2ms)\nℹ tests 1\n"))
        .containsExactly("SKIPPED outer > why", "FAILED outer > bad", "PASSED good");
  }

  @Test
  void aGoPackageThatDoesNotBuildHasFailed() {
    assertThat(
            printed(
                """
        === RUN   TestSum
        --- PASS: TestSum (0.00s)
            --- SKIP: TestSum/two (0.00s)
        PASS
        ok  \tsum/a\t0.003s
        FAIL\tsum/b [build failed]
        FAIL
        """))
        .containsExactly("PASSED sum/a#TestSum", "SKIPPED sum/a#TestSum/two", "FAILED sum/b");
  }

  @Test
  void cargosNamesHoldNoLineNumber() {
    assertThat(
            printed(
                """
        test boom - should panic ... ok
        test src/lib.rs - a (line 1) - compile fail ... ok

        test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.05s
        """))
        .containsExactly("PASSED boom", "PASSED src/lib.rs - a");
  }

  @Test
  void aFailedTeardownIsNoSecondTestAndAFailedSetUpNamesItsClass(@TempDir Path folder)
      throws IOException {
    Path report =
        Files.writeString(
            folder.resolve("report.xml"),
            """
        <testsuites><testsuite>
          <testcase classname="test_sum" name="test_bad"><failure message="assert False"/></testcase>
          <testcase classname="test_sum" name="test_bad"><error message="failed on teardown"/></testcase>
          <testcase classname="SumTest" name=""><error/></testcase>
        </testsuite></testsuites>
        """);

    assertThat(JUnitXml.read(report).orElseThrow())
        .map(TestCase::name)
        .containsExactly("test_sum#test_bad", "SumTest");
  }

  @Test
  void nothingOfOursLiesWhereALinterWouldFindIt(@TempDir Path root) throws IOException {
    Files.createDirectory(root.resolve(".git"));

    TestWatch.in(root);

    assertThat(root.toFile().list()).containsExactly(".git");
  }

  private static List<String> printed(String output) {
    return PrintedTests.read(output).stream()
        .flatMap(Optional::stream)
        .flatMap(List::stream)
        .map(test -> test.status() + " " + test.name())
        .toList();
  }
}
