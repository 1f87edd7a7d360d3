package io.agentworkbench.templates.develop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.agentworkbench.Reply;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A real git repository, and agents that do an L2 task well unless a test tells them otherwise. The
 * project's check passes while {@code src/app.txt} does not say "broken". {@code notes.txt} holds
 * the user's uncommitted work.
 */
final class Scene {
  static final String CHECK = "! grep -q broken src/app.txt";
  static final String USERS_NOTES = "notes\nmy unfinished thought\n";
  static final String P1 = finding("", "P1", 1, "It greets nobody");

  private static final YAMLMapper YAML = new YAMLMapper();
  private static final JsonNode USUAL = usualAnswers();

  /** What an agent does before it answers. */
  interface Deed {
    void in(Scene scene) throws IOException, InterruptedException;
  }

  final Path root;
  final Develop.Builder develop = Develop.builder().checks(CHECK);
  final Map<String, String> models = new ConcurrentHashMap<>();
  final List<Role> roles = new ArrayList<>();
  FakeAgentRuntime agents;

  private final RunStore store;
  private final Map<String, List<String>> answers = new ConcurrentHashMap<>();
  private final Map<String, List<Deed>> deeds = new ConcurrentHashMap<>();
  private final Map<String, Integer> calls = new ConcurrentHashMap<>();
  private Consumer<WorkbenchBuilder> host = engine -> {};
  private RunResult<DevelopResult> last;

  /** Where {@link #write} goes: during an agent's deed, to the folder that the agent works in. */
  private static final ThreadLocal<Path> WORKSPACE = new ThreadLocal<>();

  Scene(Path folder) throws IOException, InterruptedException {
    root = Files.createDirectories(folder.resolve("repo")).toRealPath();
    store = RunStores.journal(folder.resolve("state"));
    write("src/app.txt", "old\n");
    write("notes.txt", "notes\n");
    sh(
        "git init -q -b main && git add -A && git -c user.name=T -c user.email=t@example.com commit -qm Start");
    write("notes.txt", USERS_NOTES);
    models.putAll(
        Map.of(
            "reviewer",
            "gpt-6",
            "secondary-reviewer",
            "glm-5",
            "escalation-reviewer",
            "gemini-3",
            "implementer",
            "deepseek-4"));
    runtime(new FakeAgentRuntime());
    does("implement", scene -> write("src/app.txt", "hello\n"));
    does("change", scene -> write("src/app.txt", "hello\n"));
    does("fix", scene -> write("src/app.txt", "hello " + calls.get("fix") + "\n"));
  }

  static String finding(String id, String severity, int line, String issue) {
    return "{id: '%s', severity: %s, file: src/app.txt, line: %d, issue: '%s', evidence: seen, suggestedFix: mend, reference: ''}"
        .formatted(id, severity, line, issue);
  }

  static String decision(String type, String origin) {
    return """
        {title: Tone, type: %s, origin: %s, affectedAreas: [src/app.txt], context: c, problem: p, options: [warm, cold],
         decision: Greet warmly, rationale: r, tradeOffs: t, evidence: 'src/app.txt:1', followUp: ''}"""
        .formatted(type, origin);
  }

  static String impact(int files, int lines, String... concerns) {
    return "{textOnly: false, files: %d, lines: %d, concerns: %s}"
        .formatted(files, lines, List.of(concerns));
  }

  Scene runtime(FakeAgentRuntime fake) {
    agents = fake;
    agents.onAny().answerWith(this::respond);
    return this;
  }

  Scene host(Consumer<WorkbenchBuilder> settings) {
    host = settings;
    return this;
  }

  /**
   * The step's answers in turn, each as YAML fields over its usual answer. The last one repeats.
   */
  Scene says(String step, String... fields) {
    answers.put(step, List.of(fields));
    return this;
  }

  Scene does(String step, Deed... inTurn) {
    deeds.put(step, List.of(inTurn));
    return this;
  }

  Scene atStake(String... concerns) {
    return says("intake", "impact: " + impact(2, 20, concerns));
  }

  Scene routes(String role, String... preferred) {
    roles.add(
        Role.named(role)
            .routes(Stream.of(preferred).map(model -> Route.any().withModel(model)).toList())
            .build());
    return this;
  }

  RunResult<DevelopResult> run() {
    return run(DevelopRequest.of("Greet the user"));
  }

  RunResult<DevelopResult> run(DevelopRequest request) {
    return run(request, RunOptions.defaults().inPlace());
  }

  RunResult<DevelopResult> run(DevelopRequest request, RunOptions options) {
    try (Workbench workbench = workbench()) {
      last = workbench.run(develop.build(), request, options.withId("run"));
      return last;
    }
  }

  /** Replies to the one open question, and resumes in a new engine. */
  RunResult<DevelopResult> reply(Reply reply) {
    answer(reply);
    return resume();
  }

  void answer(Reply reply) {
    assertThat(last.questions()).as("the questions of a run with %s", last.failures()).hasSize(1);
    try (Workbench workbench = workbench()) {
      workbench.answer("run", last.questions().getFirst().id(), reply);
    }
  }

  RunResult<DevelopResult> approve() {
    return reply(Reply.approve("dana"));
  }

  RunResult<DevelopResult> resume() {
    return resume(ResumeOptions.defaults());
  }

  RunResult<DevelopResult> resume(ResumeOptions options) {
    try (Workbench workbench = workbench()) {
      last = workbench.resume(develop.build(), "run", options).await();
      return last;
    }
  }

  RunResult<DevelopResult> amend(String request) {
    try (Workbench workbench = workbench()) {
      last = workbench.amend(develop.build(), "run", request).await();
      return last;
    }
  }

  Workbench workbench() {
    WorkbenchBuilder engine = Workbench.builder().runtime(agents).workspace(root).store(store);
    roles.forEach(engine::role);
    host.accept(engine);
    return engine.build();
  }

  /** Asserts the verdict, in the run and in its overview. */
  Scene is(Verdict verdict) {
    assertThat(Verdict.of(last))
        .as("%s with %s %s", last.status(), last.failures(), last.questions())
        .isEqualTo(verdict);
    Develop.overview(last)
        .ifPresent(
            path -> assertThat(read(path)).contains("## Status\n\n**" + verdict.label() + "** ·"));
    return this;
  }

  /** Why the run stopped. */
  String stop() {
    return last.failures().stream()
        .map(failure -> failure.message() + " " + failure.detail())
        .collect(joining("\n"));
  }

  /** The steps that agents were called for, in order. */
  List<String> steps() {
    return agents.requests().stream().map(Scene::id).toList();
  }

  List<AgentRequest> requests(String step) {
    return agents.requests().stream().filter(request -> id(request).equals(step)).toList();
  }

  Path folder() {
    return root.resolve(".agents/workflow/tasks/run");
  }

  List<String> documents() {
    return List.of(folder().toFile().list());
  }

  String document(String name) {
    return read(folder().resolve(name).toString());
  }

  String read(String path) {
    try {
      return Files.readString(root.resolve(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void write(String path, String text) throws IOException {
    Path file = Optional.ofNullable(WORKSPACE.get()).orElse(root).resolve(path);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  String sh(String line) throws IOException, InterruptedException {
    ProcessBuilder shell =
        new ProcessBuilder("sh", "-c", line).directory(root.toFile()).redirectErrorStream(true);
    shell.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
    Process process = shell.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  private AgentResult respond(AgentRequest request) throws IOException, InterruptedException {
    String step = id(request);
    int turn = calls.merge(step, 1, Integer::sum);
    WORKSPACE.set(request.workspace());
    inTurn(deeds.getOrDefault(step, List.of(scene -> {})), turn).in(this);
    WORKSPACE.remove();
    if (step.equals("merge")) {
      return AgentResult.builder().text("Merged.").model(models.get("implementer")).build();
    }
    ObjectNode answer =
        USUAL.get(USUAL.get(step).isTextual() ? USUAL.get(step).asText() : step).deepCopy();
    if (answer.has("filesReviewed")) {
      answer.set("filesReviewed", request.data().get("changed files"));
    }
    String contract = request.data().getOrDefault("task contract", TextNode.valueOf("")).asText();
    each(
        answer,
        "criteria",
        contract,
        "(?m)(?:^- (?=AC)|(?<=keeps to them: |keeps to them: D\\d, ))((?:AC|D)\\d+)");
    each(answer, "requirements", contract, "(?m)^- (AC\\d+):");
    each(answer, "confirmedDecisions", contract, "(?m)^Decision (D\\d+) \\(\\w+, CONFIRMED");
    String fields = inTurn(answers.getOrDefault(step, List.of("{}")), turn);
    JsonNode given = YAML.readTree(fields);
    AgentResult.Builder result =
        AgentResult.builder()
            .model(
                request
                    .model()
                    .or(
                        () ->
                            Optional.of(
                                models.getOrDefault(request.role().orElseThrow(), "claude-opus"))))
            .usage(Usage.tokens(0, 0).withCost(BigDecimal.ONE))
            .session(request.session().orElse("session of " + request.step()));
    return (given instanceof ObjectNode changes
            ? result.output(answer.<JsonNode>setAll(changes))
            : result.text(fields))
        .build();
  }

  /** Repeats a list's one entry for each id in the contract. */
  private static void each(ObjectNode answer, String field, String contract, String ids) {
    if (answer.has(field)) {
      ObjectNode entry = (ObjectNode) answer.get(field).get(0);
      ArrayNode entries = answer.putArray(field);
      Pattern.compile(ids)
          .matcher(contract)
          .results()
          .forEach(id -> entries.add(entry.deepCopy().put("id", id.group(1))));
    }
  }

  private static <T> T inTurn(List<T> all, int turn) {
    return all.get(Math.min(turn, all.size()) - 1);
  }

  private static String id(AgentRequest request) {
    return StepPaths.plain(request.step()).replaceFirst(".*/", "");
  }

  private static JsonNode usualAnswers() {
    try (InputStream in = Scene.class.getResourceAsStream("usual-answers.yaml")) {
      return YAML.readTree(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
