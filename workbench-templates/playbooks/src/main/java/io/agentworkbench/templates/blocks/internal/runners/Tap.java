package io.agentworkbench.templates.blocks.internal.runners;

import com.google.common.base.Strings;
import io.agentworkbench.templates.blocks.TestCase;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Test Anything Protocol, with the indented subtests that node:test prints. */
final class Tap {
  private static final Pattern POINT =
      Pattern.compile("( *)(not )?ok(?: \\d+)?(?: -)?(?: +((?:\\\\.|[^#])*+))?(?:# *(.*))?");

  private Tap() {}

  static List<TestCase> tests(String output) {
    Nesting tests = new Nesting();
    String yamlEnd = "";
    boolean afterPoint = false;
    for (String line : output.lines().toList()) {
      Matcher point = POINT.matcher(line);
      if (!yamlEnd.isEmpty()) {
        if (line.strip().equals("type: 'suite'")) {
          tests.lastWasASuite();
        }
        yamlEnd = line.equals(yamlEnd) ? "" : yamlEnd;
      } else if (afterPoint && line.matches(" +---")) {
        yamlEnd = line.replace("---", "...");
      } else if (point.matches()) {
        boolean skipped = Strings.nullToEmpty(point.group(4)).matches("(?i)(skip|todo).*");
        tests.add(
            point.group(1).length(),
            Strings.nullToEmpty(point.group(3)).strip().replaceAll("\\\\([#\\\\])", "$1"),
            skipped
                ? TestCase.Status.SKIPPED
                : point.group(2) == null ? TestCase.Status.PASSED : TestCase.Status.FAILED);
        afterPoint = true;
        continue;
      }
      afterPoint = false;
    }
    return tests.all();
  }
}
