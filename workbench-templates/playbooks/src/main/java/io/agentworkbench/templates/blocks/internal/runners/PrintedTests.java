package io.agentworkbench.templates.blocks.internal.runners;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.templates.blocks.TestCase;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The runners that name their tests in their output: TAP, node:test's spec format, Go and Cargo.
 */
final class PrintedTests {
  private static final Pattern SPEC =
      Pattern.compile("( *)([✔✖﹣⚠▶]) (.*) \\([\\d.]+m?s\\)( # .*)?");
  private static final Pattern GO_TEST = Pattern.compile("\\s*--- (PASS|FAIL|SKIP): (\\S+) \\(.*");
  private static final Pattern GO_PACKAGE =
      Pattern.compile("(?m)^(?:ok|FAIL|\\?) *\\t(\\S+)[\\t ].*$");
  private static final Pattern CARGO =
      Pattern.compile(
          "(?m)^test (.+?)(?: \\(line \\d+\\))?(?: - (?:should panic|compile(?: fail)?))? \\.\\.\\. (ok|FAILED|ignored)");

  private PrintedTests() {}

  /** One entry for each format, empty if the output is not in it. */
  static List<Optional<List<TestCase>>> read(String output) {
    return List.of(
        has("^1\\.\\.\\d+", output)
            ? Optional.of(Tap.tests(output))
            : has("^ℹ tests \\d", output) ? Optional.of(spec(output)) : Optional.empty(),
        go(withoutGoJson(output)),
        cargo(output),
        has("^Ran 0 tests in ", output) ? Optional.of(List.of()) : Optional.empty());
  }

  private static List<TestCase> spec(String output) {
    Nesting tests = new Nesting();
    String previous = "";
    for (String line : output.lines().toList()) {
      Matcher test = SPEC.matcher(line);
      // After the totals, each failure is listed a second time below its place.
      boolean again = previous.startsWith("test at ");
      previous = line;
      if (test.matches() && !again) {
        tests.add(
            test.group(1).length(),
            test.group(3),
            test.group(4) != null || "﹣⚠".contains(test.group(2))
                ? TestCase.Status.SKIPPED
                : status(test.group(2)));
      }
    }
    return tests.all();
  }

  private static Optional<List<TestCase>> go(String output) {
    List<TestCase> tests = new ArrayList<>();
    List<TestCase> ofPackage = new ArrayList<>();
    for (String line : output.lines().toList()) {
      Matcher test = GO_TEST.matcher(line);
      Matcher end = GO_PACKAGE.matcher(line);
      if (test.matches()) {
        ofPackage.add(new TestCase(test.group(2), status(test.group(1))));
      } else if (end.matches()) {
        ofPackage.forEach(
            each -> tests.add(new TestCase(end.group(1) + "#" + each.name(), each.status())));
        // It does not build, or has died outside any test.
        if (line.startsWith("FAIL")
            && ofPackage.stream().noneMatch(each -> each.status() == TestCase.Status.FAILED)) {
          tests.add(new TestCase(end.group(1), TestCase.Status.FAILED));
        }
        ofPackage.clear();
      }
    }
    // Without -v, only the tests that fail are named.
    boolean named =
        has("^=== RUN ", output)
            || (has("\\[no test(s to run| files)]$", output)
                && !has("^(ok|FAIL) *\\t(?!.*\\[no tests to run])", output));
    return named ? Optional.of(tests) : Optional.empty();
  }

  private static Optional<List<TestCase>> cargo(String output) {
    List<TestCase> tests =
        CARGO
            .matcher(output)
            .results()
            .map(test -> new TestCase(test.group(1), status(test.group(2))))
            .toList();
    boolean quiet = tests.isEmpty() && has("^test result: .* [1-9]\\d* (passed|failed)", output);
    return has("^test result: ", output) && !quiet ? Optional.of(tests) : Optional.empty();
  }

  private static TestCase.Status status(String word) {
    return switch (word) {
      case "PASS", "ok", "✔", "▶" -> TestCase.Status.PASSED;
      case "FAIL", "FAILED", "✖" -> TestCase.Status.FAILED;
      default -> TestCase.Status.SKIPPED;
    };
  }

  private static boolean has(String regex, String output) {
    return Pattern.compile(regex, Pattern.MULTILINE).matcher(output).find();
  }

  /** What "go test -json" would have printed without that option, package by package. */
  private static String withoutGoJson(String output) {
    Map<String, StringBuilder> packages = new LinkedHashMap<>();
    for (String line : output.lines().filter(line -> line.startsWith("{\"Time\":")).toList()) {
      try {
        JsonNode event = Json.MAPPER.readTree(line);
        packages
            .computeIfAbsent(event.path("Package").asText(), unused -> new StringBuilder())
            .append(event.path("Output").asText());
      } catch (JsonProcessingException notGos) {
        // Any program may log such a line.
      }
    }
    return output + "\n" + String.join("", packages.values());
  }
}
