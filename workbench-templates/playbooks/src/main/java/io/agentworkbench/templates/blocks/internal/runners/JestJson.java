package io.agentworkbench.templates.blocks.internal.runners;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.templates.blocks.TestCase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The JSON report of Jest, which Vitest writes too. */
final class JestJson {
  private JestJson() {}

  static Optional<List<TestCase>> read(Path report) throws IOException {
    JsonNode files;
    try {
      files = Json.MAPPER.readTree(report.toFile()).path("testResults");
    } catch (JsonProcessingException cutShort) {
      return Optional.empty();
    }
    List<TestCase> tests = new ArrayList<>();
    for (JsonNode file : files) {
      String name = file.path("name").asText();
      JsonNode results = file.path("assertionResults");
      if (results.isEmpty() && file.path("status").asText().equals("failed")) {
        tests.add(new TestCase(name, TestCase.Status.FAILED));
      }
      for (JsonNode test : results) {
        TestCase.Status status =
            switch (test.path("status").asText()) {
              case "passed" -> TestCase.Status.PASSED;
              case "failed" -> TestCase.Status.FAILED;
              default -> TestCase.Status.SKIPPED;
            };
        StringBuilder full = new StringBuilder(name);
        test.path("ancestorTitles").forEach(suite -> full.append(" > ").append(suite.asText()));
        tests.add(new TestCase(full + " > " + test.path("title").asText(), status));
      }
    }
    return files.isArray() ? Optional.of(tests) : Optional.empty();
  }
}
