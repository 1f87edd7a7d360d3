package io.agentworkbench.benchmark;

import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.Workflow;
import io.agentworkbench.browser.internal.Chrome;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Limits;
import io.agentworkbench.server.Desk;
import io.agentworkbench.server.LoopbackServer;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;

/** From asking Chromium for a served page until it has drawn it. The server reads the disk anew. */
final class PageOpening {
  private static final int STEPS = 20_000;
  private static final int FILES = 100;
  private static final int LINES = 500;

  private PageOpening() {}

  static void run(Score score) throws Exception {
    Path project = score.newFolder();
    Files.writeString(project.resolve("README"), "A project.\n");
    WorkspaceCheck.git(project, "init", "-q");
    WorkspaceCheck.git(project, "add", "-A");
    WorkspaceCheck.git(
        project,
        "-c",
        "user.name=Benchmark",
        "-c",
        "user.email=b@example.com",
        "commit",
        "-qm",
        "Start");
    FakeAgentRuntime agents = new FakeAgentRuntime();
    agents.onStep("write").answerWith(request -> write(request.workspace()));
    agents.onAny().answer("It is in order.");
    var settings = new LoopbackServer.Settings(0, UUID.randomUUID().toString(), "me", List.of());
    try (Workbench workbench =
            Workbench.builder()
                .runtime(agents)
                .store(RunStores.journal(score.newFolder()))
                .build();
        LoopbackServer server = LoopbackServer.start(Desk.of(workbench, List.of()), settings);
        Chrome chrome = Chrome.open(Optional.empty(), List.of(), ProcessBuilder::start)) {
      chrome.cdp(
          "Emulation.setDeviceMetricsOverride",
          Map.of("width", 1280, "height", 900, "deviceScaleFactor", 1, "mobile", false));
      String run = server.url() + "run?id=" + longRun(workbench);
      String review = server.url() + "review?" + largeChange(workbench, project);
      String phase = "document.querySelector('.phase small').textContent";
      String added = "'' + document.querySelectorAll('ins').length";
      Score.Round steps = () -> open(chrome, run, phase, "20,000 steps");
      Score.Round diff = () -> open(chrome, review, added, "" + FILES * LINES);
      score.figure("a run of 20,000 steps, as a server's first page", steps.run(), "ms");
      score.figure("a diff of 50,000 lines, the first time", diff.run(), "ms");
      double[] millis = score.medians(1, 5, steps, diff);
      target(score, "a run of 20,000 steps", millis[0]);
      target(score, "a diff of 50,000 lines", millis[1]);
    }
  }

  private static void target(Score score, String what, double millis) {
    score.target(
        String.format(Locale.ROOT, "%s opens in %.0f ms, at most 2000", what, millis),
        millis <= 2000);
  }

  private static String longRun(Workbench workbench) {
    List<Integer> items = IntStream.range(0, STEPS).boxed().toList();
    Workflow<String, String> many =
        workflow(
            (flow, goal) -> {
              flow.pipeline(
                  "files",
                  Ref.of(items),
                  (each, item) -> each.agent("check").prompt("Check the file.").with("file", item));
              return goal;
            });
    Limits limits = Limits.builder().maxAgentCalls(STEPS).build();
    return workbench.run(many, "Check", RunOptions.defaults().withLimits(limits)).runId();
  }

  private static String largeChange(Workbench workbench, Path project) {
    Workflow<String, String> change =
        workflow(
            (flow, goal) -> {
              flow.agent("write").prompt("Write it.");
              flow.approval("review").boundToWorkspace();
              return goal;
            });
    var run =
        workbench.run(change, "Write", RunOptions.defaults().withWorkspace(project).isolated());
    return "id=" + run.runId() + "&question=" + run.questions().getFirst().id();
  }

  private static Workflow<String, String> workflow(Stage<String, String> body) {
    return Workflow.define("large", String.class, String.class, body);
  }

  private static String write(Path folder) throws IOException {
    for (int file = 0; file < FILES; file++) {
      String line = "  private static final String FIELD_%d = \"a value of file " + file + "\";";
      Files.write(
          folder.resolve("Class" + file + ".java"),
          IntStream.range(0, LINES).mapToObj(line::formatted).toList());
    }
    return "Written.";
  }

  private static double open(Chrome chrome, String address, String found, String expected)
      throws Exception {
    load(chrome, "about:blank", "''");
    return Score.timed(expected, () -> load(chrome, address, found));
  }

  private static String load(Chrome chrome, String address, String found) throws IOException {
    return chrome.with(
        browser -> {
          browser.get(address);
          return String.valueOf(
              browser.executeAsyncScript(
                  "requestAnimationFrame(() => requestAnimationFrame(() => arguments[0](%s)))"
                      .formatted(found)));
        });
  }
}
