package io.agentworkbench.templates.playbooks;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A planner that drafts sound documents for the feature "greet", unless a test says otherwise. */
abstract class SpecFixture {
  static final String REQUIREMENTS = "specs/greet/requirements.md";
  static final String DESIGN = "specs/greet/design.md";
  static final String TASKS = "specs/greet/tasks.md";
  static final String PLAN_TEXT = "# Plan\n\n## Feature: greet\n\nGreet people.\n";
  static final String EARS =
      "### Requirement 1: Greeting\n\n1. WHEN a user arrives, THE app\n   SHALL greet them.\n2. IF the name is unknown, THEN THE app SHALL wave.\n";
  static final String SCENARIOS =
      "### Requirement 1: Greeting (ADDED)\n\n1. GIVEN a user WHEN they arrive THEN greet\n2. **GIVEN** no name\n   **WHEN** they arrive\n   **THEN** wave\n";
  static final String TASKS_TEXT =
      BuildFixture.task(1, "none")
          + "  - _Requirements: 1.1_\n"
          + BuildFixture.task(2, "1")
          + "  - _Requirements: 1.2_\n";
  static final Reply YES = Reply.approve("tester");

  Site site;
  Workflow<String, SpecResult> spec = Spec.builder().build();
  final Map<String, List<String>> drafts = new ConcurrentHashMap<>();

  @BeforeEach
  void soundPlanner(@TempDir Path folder) throws IOException, InterruptedException {
    site = new Site(folder, "AGENTS.md");
    site.says("questions", Site.yaml("questions: []"));
    drafts("PLAN.md", PLAN_TEXT);
    drafts(REQUIREMENTS, EARS);
    drafts(DESIGN, "# Design\n\nNo properties: it takes no input.\n");
    drafts(TASKS, TASKS_TEXT);
    site.on(
        "draft",
        request -> {
          List<String> texts = drafts.get(document(request.prompt()));
          return Map.of(
              "markdown",
              texts.size() > 1 ? texts.removeFirst() : texts.getFirst(),
              "note",
              "See for yourself");
        });
  }

  /** The drafts of a document in turn; the last one repeats. */
  void drafts(String path, String... texts) {
    drafts.put(path, new ArrayList<>(List.of(texts)));
  }

  void light() {
    spec = Spec.builder().mode(Spec.Mode.LIGHT).build();
    drafts(REQUIREMENTS, SCENARIOS);
  }

  List<String> drafted() {
    return site.prompts("draft").stream().map(SpecFixture::document).toList();
  }

  /** Approves these documents, which must be what is asked about, in turn. */
  RunResult<SpecResult> approve(RunResult<SpecResult> run, String... paths) {
    for (String path : paths) {
      assertThat(run.questions())
          .as("%s", run.failures())
          .singleElement()
          .extracting(Question::text)
          .asString()
          .contains(path);
      run = site.reply(spec, run, YES);
    }
    return run;
  }

  private static String document(String prompt) {
    return prompt.replaceFirst("(?s).*<data label=\"document\">\n(.*?)\n.*", "$1");
  }
}
