package io.agentworkbench.templates.playbooks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.testing.FakeAgentRuntime;
import io.agentworkbench.testing.FakeRule;
import io.agentworkbench.testing.internal.ObservedStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * A real git repository, with agents that answer as each test says. The latest script for a step
 * wins.
 */
final class Site {
  /** Red while any file below {@code src} says "broken". */
  static final String CHECK = "! grep -rq broken src";

  private static final YAMLMapper YAML = new YAMLMapper();
  private static final Pattern CHANGED =
      Pattern.compile("(?s)<data label=\"changed files\">\n(.*?)\n</data>");

  final Path root;
  final FakeAgentRuntime agents = new FakeAgentRuntime();
  UnaryOperator<WorkbenchBuilder> host = engine -> engine;
  final RunStore store;

  /** In place, where a test can play the agents and look at a blocked run's files. */
  RunOptions options = RunOptions.defaults().inPlace();

  private final Deque<Map.Entry<String, FakeRule.Responder>> scripts =
      new ConcurrentLinkedDeque<>();

  /** The further files are committed, and empty. */
  Site(Path folder, String... further) throws IOException, InterruptedException {
    root = Files.createDirectories(folder.resolve("repo")).toRealPath();
    store = RunStores.journal(folder.resolve("state"));
    write("src/app.txt", "old\n");
    for (String path : further) {
      write(path, "");
    }
    sh(
        "git init -q -b main && git add -A && git -c user.name=T -c user.email=t@example.com commit -qm Start");
    agents
        .on(request -> script(request).isPresent())
        .answerWith(request -> script(request).orElseThrow().respond(request));
  }

  /** Scripts the steps whose path ends in a match of {@code step}. */
  void on(String step, FakeRule.Responder responder) {
    scripts.push(Map.entry(step, responder));
  }

  /** The answers in turn; the last one repeats. */
  void says(String step, Object... answers) {
    AtomicInteger turn = new AtomicInteger();
    on(step, request -> answers[Math.min(turn.getAndIncrement(), answers.length - 1)]);
  }

  /** Runs {@code then} once the end of a call whose step ends like this is on record. */
  void whenFinished(String step, Runnable then) {
    host =
        engine ->
            engine.listener(
                it -> {
                  if (it.event() instanceof Event.CallFinished call && call.step().endsWith(step)) {
                    then.run();
                  }
                });
  }

  /** Has the engine die once such a call has done its work, and before that is on record. */
  void crashAtEndOf(String step) {
    RunStore dying =
        new ObservedStore(
            store,
            it -> {
              if (it.event() instanceof Event.CallFinished call && call.step().endsWith(step)) {
                throw new UncheckedIOException(new IOException("The power is off"));
              }
            });
    host = engine -> engine.store(dying);
  }

  List<String> prompts(String step) {
    return agents.requests().stream()
        .filter(request -> is(request, step))
        .map(AgentRequest::prompt)
        .toList();
  }

  static JsonNode yaml(String text) {
    try {
      return YAML.readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A reviewer's answer that covers the diff which it was sent. */
  static JsonNode review(AgentRequest request, String fields) {
    String files = CHANGED.matcher(request.prompt()).results().findFirst().orElseThrow().group(1);
    ObjectNode review =
        (ObjectNode) yaml("{summary: Read, findings: [], filesReviewed: " + files + "}");
    return review.setAll((ObjectNode) yaml("{" + fields + "}"));
  }

  static String finding(String severity, String issue) {
    return "{id: '', severity: %s, file: src/a.txt, line: 1, issue: '%s', evidence: seen, suggestedFix: mend, reference: ''}"
        .formatted(severity, issue);
  }

  Workbench workbench() {
    return host.apply(Workbench.builder().runtime(agents).store(store).workspace(root)).build();
  }

  <I, O> RunResult<O> run(Workflow<I, O> workflow, I input) {
    try (Workbench workbench = workbench()) {
      return workbench.run(workflow, input, options);
    }
  }

  <O> RunResult<O> resume(Workflow<?, O> workflow, RunResult<O> run, ResumeOptions options) {
    try (Workbench workbench = workbench()) {
      return workbench.resume(workflow, run.runId(), options).await();
    }
  }

  <O> RunResult<O> reply(Workflow<?, O> workflow, RunResult<O> run, Reply reply) {
    assertThat(run.questions()).as("%s %s", run.status(), run.failures()).hasSize(1);
    try (Workbench workbench = workbench()) {
      workbench.answer(run.runId(), run.questions().getFirst().id(), reply);
    }
    return resume(workflow, run, ResumeOptions.defaults());
  }

  void write(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), text);
  }

  void edit(String path, String from, String to) throws IOException {
    assertThat(read(path)).contains(from);
    write(path, read(path).replace(from, to));
  }

  String read(String path) throws IOException {
    return Files.readString(root.resolve(path));
  }

  void sh(String line) throws IOException, InterruptedException {
    ProcessBuilder shell =
        new ProcessBuilder("sh", "-c", line).directory(root.toFile()).redirectErrorStream(true);
    shell.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
    Process process = shell.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%s: %s", line, output).isZero();
  }

  private Optional<FakeRule.Responder> script(AgentRequest request) {
    return scripts.stream()
        .filter(script -> is(request, script.getKey()))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  private static boolean is(AgentRequest request, String step) {
    return request.step().matches("(.*/)?" + step);
  }
}
