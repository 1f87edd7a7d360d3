package io.agentworkbench.templates.playbooks;

import static io.agentworkbench.templates.blocks.AcceptanceReport.Status.FAILED;
import static io.agentworkbench.templates.blocks.AcceptanceReport.Status.NOT_VERIFIED;
import static io.agentworkbench.templates.blocks.AcceptanceReport.Status.PASSED;
import static io.agentworkbench.templates.playbooks.Shop.call;
import static io.agentworkbench.templates.playbooks.Shop.pass;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Confinement;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.templates.blocks.Acceptance;
import io.agentworkbench.templates.blocks.AcceptanceReport;
import io.agentworkbench.templates.blocks.Change;
import io.agentworkbench.templates.blocks.Checklist;
import io.agentworkbench.templates.blocks.Checks;
import io.agentworkbench.templates.blocks.Inspection;
import io.agentworkbench.templates.blocks.Product;
import io.agentworkbench.templates.blocks.Repair;
import io.agentworkbench.templates.blocks.Review;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real Chromium and Xvfb, from {@code .ci/install.d}, and scripted testers. */
class AcceptanceIT {
  @TempDir Path folder;
  private Site site;

  @BeforeEach
  void shop() throws Exception {
    site = new Site(folder);
    site.write("src/server.js", Shop.SERVER);
    site.write("src/index.html", Shop.page("*"));
    site.on("review", request -> Site.review(request, ""));
  }

  @AfterEach
  void nothingIsLeftRunning() {
    assertThat(ProcessHandle.current().descendants().flatMap(it -> it.info().command().stream()))
        .noneMatch(program -> program.matches(".*/(node|chrom.*|Xvfb|wish.*)"));
  }

  private static Ref<Inspection> repair(Flow flow, Product product) {
    Change change = Change.begin(flow, Checks.of("true"));
    Repair repair =
        Repair.of(change, Review.by("reviewer"))
            .accepting(Acceptance.of(product), Ref.of(Checklist.of("Three apples cost 6.")));
    Ref<Inspection> found = repair.maxRounds(1).run(flow, "Sell apples.", author -> {});
    flow.deliver("deliver");
    return found;
  }

  /** The author plants the bug and mends nothing. The user then does. */
  private void blockedMendedPassed(Product product, String file, String broken, String mended)
      throws IOException {
    var workflow =
        Workflow.define(
            "shop", String.class, Inspection.class, (flow, in) -> repair(flow, product));
    site.options = RunOptions.defaults();
    site.on(
        "work", request -> Files.writeString(request.workspace().resolve(file), broken).toString());
    site.says("fix", "It looks right to me.");

    RunResult<Inspection> run = site.run(workflow, "");

    assertThat(run.status())
        .as("%s %s", run.failures(), run.toolCalls())
        .isEqualTo(RunStatus.BLOCKED);
    assertThat(site.prompts("fix"))
        .as("%s", run.toolCalls())
        .singleElement()
        .asString()
        .contains("Failed when tried", Shop.EXPECTED, "It is 5.", "click Add");
    assertThat(run.confinement()).contains(Confinement.BUBBLEWRAP);

    Files.writeString(run.checkout().orElseThrow().resolve(file), mended);
    run = site.resume(workflow, run, ResumeOptions.defaults());

    assertThat(run.succeeded()).as("%s %s", run.failures(), run.toolCalls()).isTrue();
    assertThat(site.read(file)).isEqualTo(mended);
    AcceptanceReport report = run.output().acceptance().orElseThrow();
    Path saved = site.root.resolve(report.folder());
    assertThat(saved.resolve("report.md"))
        .content()
        .contains("## 1: PASSED", Shop.EXPECTED, "Total: 6");
    assertThat(
            ImageIO.read(
                    saved.resolve(report.results().getFirst().screenshot().orElseThrow()).toFile())
                .getWidth())
        .isEqualTo(1280);
    Checklist again =
        Shape.of(Checklist.class)
            .fromJson(Json.read(Files.readString(saved.resolve("checklist.json"))));
    assertThat(again.items().getFirst().steps()).hasSize(2).endsWith("click Add");
  }

  @Test
  void aPageWithABugIsBlockedMendedAndPassed() throws IOException {
    site.on("try", Shop.honest("1", "Apples"));
    blockedMendedPassed(Shop.WEB, "src/index.html", Shop.page("+"), Shop.page("*") + "\n");
  }

  @Test
  void aDesktopProgramWithABugIsBlockedMendedAndPassed() throws IOException {
    site.on("try", Shop.honest("1", "80,35"));
    // It starts only if the display turns away a client without the cookie.
    Product program =
        Product.program(
            "! XAUTHORITY=/dev/null xdotool getmouselocation && exec wish src/shop.tcl");
    blockedMendedPassed(program, "src/shop.tcl", Shop.window("+"), Shop.window("*"));
  }

  private static Workflow<Checklist, AcceptanceReport> stage(Product product) {
    return Workflow.define(
        "stage",
        Checklist.class,
        AcceptanceReport.class,
        (flow, checklist) -> Acceptance.of(product).run(flow, "acceptance", checklist));
  }

  private static List<String> refusals(RunResult<?> run) {
    return run.toolCalls().stream().filter(it -> !it.succeeded()).map(ToolCall::result).toList();
  }

  @Test
  void onlyWhatTheEngineSawOfAnItemCounts() throws IOException {
    site.on(
        "try",
        Shop.calling(
            pass("unstarted", "Shop"),
            call("start", "honest"),
            call("click", "honest", "target", "Add"),
            pass("honest", "Total:   2"),
            pass("borrowed", "Total: 2"),
            call("start", "invented"),
            pass("invented", "Total: 2"),
            pass("invented", " "),
            call("start", "pinned"),
            pass("pinned", "Shop"),
            call("start", "typed"),
            call("type", "typed", "target", "Apples", "text", "Total: 6"),
            pass("typed", "Total: 6"),
            call("start", "pinned, and typed"),
            call("type", "pinned, and typed", "target", "Apples", "text", "Total: 6"),
            pass("pinned, and typed", "Shop"),
            call("start", "pinned, and longer"),
            call("type", "pinned, and longer", "target", "Apples", "text", "30"),
            call("click", "pinned, and longer", "target", "Add"),
            pass("pinned, and longer", "Apples: 30 (as you typed it)"),
            call("start", "reworded, and easier"),
            pass("reworded, and easier", "Shop"),
            call("start", "crash"),
            call("go", "crash", "path", "/die"),
            pass("crash", "Shop"),
            call("start", "crash"),
            pass("crash", "Shop")));
    Stream<Checklist.Item> items =
        Stream.of(
                "honest",
                "unstarted",
                "borrowed",
                "invented",
                "skipped",
                "reworded",
                "typed",
                "pinned",
                "pinned, and typed",
                "pinned, and longer",
                "crash")
            .map(
                id ->
                    new Checklist.Item(
                        id, "It works.", id.startsWith("pinned") ? "Total: 6" : "", List.of()));

    AcceptanceReport report = site.run(stage(Shop.WEB), new Checklist(items.toList())).output();

    assertThat(report.results())
        .extracting(AcceptanceReport.Result::status)
        .containsExactly(
            PASSED,
            NOT_VERIFIED,
            NOT_VERIFIED,
            NOT_VERIFIED,
            NOT_VERIFIED,
            NOT_VERIFIED,
            NOT_VERIFIED,
            FAILED,
            FAILED,
            FAILED,
            FAILED);
    assertThat(report.results().getLast().happened()).contains("exit code 3", "/die");
  }

  @Test
  void theBrowserReachesOnlyItsServerAndWhatTheUserAllows() throws IOException {
    List<String> reached = new CopyOnWriteArrayList<>();
    HttpServer allowed = recording("allowed", reached);
    HttpServer other = recording("other", reached);
    try {
      String open = "http://127.0.0.1:" + allowed.getAddress().getPort();
      String closed = "http://127.0.0.1:" + other.getAddress().getPort();
      site.write("secret.txt", "the secret");
      String file = site.root.resolve("secret.txt").toString();
      site.write(
          "src/index.html",
          """
          <img src="%s/a"><img src="%s/b"><img src="%s/c"><a href="%2$s/d">Away</a> <a href="file://%s">File</a>
          <label>Upload <input type=file></label> <label>Size <select><option>Small<option>Large</select></label>
          <button onclick="confirm('Sure?')">Ask</button>
          """
              .formatted(open, closed, closed.replace("127.0.0.1", "localhost"), file));
      site.on(
          "try",
          Shop.calling(
              call("start", "1"),
              call("go", "1", "path", "file://" + file),
              call("type", "1", "target", "Upload", "text", file),
              call("type", "1", "target", "Size", "text", "Large"),
              call("click", "1", "target", "Ask"),
              call("press", "1", "key", "TAB"),
              call("click", "1", "target", "File"),
              call("click", "1", "target", "Away")));

      var run = site.run(stage(Shop.WEB.allowing(open)), Checklist.of("Nothing leaks."));

      assertThat(reached).containsOnly("allowed");
      assertThat(refusals(run))
          .satisfiesExactly(
              it -> assertThat(it).contains("Only the product's own pages"),
              it -> assertThat(it).contains("not a field that takes text"));
      assertThat(run.toolCalls().stream().map(ToolCall::result).toList().toString())
          .contains("Size: Large", "Dialog, accepted: Sure?")
          .doesNotContain("the secret");
    } finally {
      allowed.stop(0);
      other.stop(0);
    }
  }

  private static HttpServer recording(String name, List<String> reached) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          reached.add(name);
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    server.start();
    return server;
  }

  @Test
  void afterACrashTheItemBeginsAgainInTheFreshBrowser() {
    var honest = Shop.honest("1", "Apples");
    var workflow = Acceptance.of(Shop.WEB).workflow();
    site.on(
        "try",
        request -> {
          if (request.turns().size() == 2) {
            throw new IOException("The power is off");
          }
          return honest.respond(request);
        });
    var run = site.run(workflow, Checklist.of(Shop.EXPECTED));
    assertThat(run.status()).isEqualTo(RunStatus.FAILED);
    nothingIsLeftRunning();

    site.on("try", honest);
    run = site.resume(workflow, run, ResumeOptions.defaults());

    assertThat(run.succeeded()).as("%s", run.failures()).isTrue();
    assertThat(run.toolCalls())
        .extracting(ToolCall::tool)
        .containsExactly("start", "type", "click", "start", "type", "click", "report");
    assertThat(refusals(run)).singleElement().asString().contains("started afresh");
  }

  @Test
  void aLogInIsHandedOverAndItsPasswordIsNowhereOnRecord() throws IOException {
    site.write(
        "src/index.html",
        "<form action=in.html><label>Name <input name=n></label><label>Word <input name=w type=password></label><button>Enter</button></form>");
    site.write(
        "src/in.html",
        "<body><script>document.write(location.search == '?n=dana&w=open+s%26same' ? 'Welcome' : 'No')</script>");
    site.says("try", Shop.done("a customer"));
    site.on(
        "hand-over.*/try",
        Shop.calling(
            call("start", "1"),
            call("log_in", "1", "nameField", "", "passwordField", "Name"),
            call("log_in", "1", "nameField", "Name", "passwordField", "Word"),
            call("click", "1", "target", "Enter"),
            pass("1", "Welcome"),
            call("start", "its log"),
            call("go", "its log", "path", "/die"),
            call("look", "its log")));
    var workflow = Acceptance.of(Shop.WEB).workflow();
    var run = site.run(workflow, Checklist.of("A customer can log in."));
    Path file =
        Path.of(
            run.questions()
                .getFirst()
                .text()
                .replaceFirst("(?s).* into (.*), and approve.*", "$1"));
    Files.writeString(file, "\uFEFFdana\r\nopen s&same\r\n");

    run = site.reply(workflow, run, Reply.approve("dana"));

    assertThat(run.succeeded()).as("%s %s", run.failures(), run.toolCalls()).isTrue();
    assertThat(refusals(run).getFirst()).contains("shows what is typed");
    assertThat(run.toolCalls().getLast().result()).contains("n=dana&w=***");
    try (Stream<Path> files = Files.walk(folder.resolve("state"))) {
      for (Path each : files.filter(Files::isRegularFile).toList()) {
        if (!each.endsWith("in.html")) {
          assertThat(Files.readString(each, ISO_8859_1))
              .as("%s", each)
              .doesNotContain("s&same", "s%26same");
        }
      }
    }
  }

  @Test
  void aServerThatNeverAnswersVerifiesNothing() {
    site.on("try", Shop.honest("1", "Apples"));
    Product deaf = Product.server("exec tail -f /dev/null").startTimeout(Duration.ofMillis(1));

    var run = site.run(Acceptance.of(deaf).workflow(), Checklist.of(Shop.EXPECTED));

    assertThat(run.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(run.gates().toString()).contains("Not verified", "must listen on $PORT");

    var patient = Acceptance.of(deaf.startTimeout(Duration.ofSeconds(1))).workflow();
    run = site.resume(patient, run, ResumeOptions.defaults());
    assertThat(run.toolCalls()).filteredOn(it -> it.tool().equals("start")).hasSize(2);
  }

  @Test
  void aServerThatTakesThePortWhileOursStartsIsNotTakenForIt() throws IOException {
    HttpServer foreign = HttpServer.create();
    foreign.createContext(
        "/",
        exchange -> {
          byte[] page = "<p>Total: 6".getBytes(ISO_8859_1);
          exchange.sendResponseHeaders(200, page.length);
          exchange.getResponseBody().write(page);
          exchange.close();
        });
    HttpServer told = recording("told", new ArrayList<>());
    told.createContext(
        "/port",
        exchange -> {
          int port = Integer.parseInt(exchange.getRequestURI().getQuery());
          foreign.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
          foreign.start();
          exchange.close();
        });
    site.on("try", Shop.calling(call("start", "1"), pass("1", "Total: 6")));
    Product slow =
        Product.server(
            "node -e \"require('http').get('http://127.0.0.1:%s/port?$PORT')\"; exec tail -f /dev/null"
                .formatted(told.getAddress().getPort()));
    try {
      var run = site.run(Acceptance.of(slow).workflow(), Checklist.of(Shop.EXPECTED));

      assertThat(run.status()).isEqualTo(RunStatus.BLOCKED);
      assertThat(run.gates().toString()).contains("another server may have been tried");
    } finally {
      told.stop(0);
      foreign.stop(0);
    }
  }

  @Test
  void aPassOfAnotherChecklistCountsForNothing() {
    Function<String, Workflow<String, AcceptanceReport>> expecting =
        item ->
            Workflow.define(
                "stage",
                String.class,
                AcceptanceReport.class,
                (flow, in) -> {
                  var report =
                      Acceptance.of(Shop.WEB).run(flow, "acceptance", Ref.of(Checklist.of(item)));
                  flow.blockIf("held", report, any -> item.contains("opens"), "Held.");
                  return report;
                });
    site.on("try", Shop.calling(call("start", "1"), pass("1", "Shop")));
    var run = site.run(expecting.apply("The shop opens."), "");
    assertThat(run.toolCalls().getLast().result()).contains("PASSED");

    site.on("try", Shop.calling());
    run = site.resume(expecting.apply("Pears are free."), run, ResumeOptions.defaults());

    assertThat(run.output().describe(NOT_VERIFIED)).singleElement().asString().contains("Pears");
  }

  @Test
  void aTesterThatHangsOrTalksNonsenseVerifiesNothing() {
    site.says("try", "Looks good!");
    assertThat(site.run(Acceptance.of(Shop.WEB).workflow(), Checklist.of(Shop.EXPECTED)).status())
        .isEqualTo(RunStatus.FAILED);

    site.on("try", request -> new java.util.concurrent.SynchronousQueue<>().take());
    var hasty =
        Acceptance.of(Shop.WEB)
            .briefing(agent -> agent.prompt(Acceptance.prompt()).timeout(Duration.ofMillis(50)));
    assertThat(site.run(hasty.workflow(), Checklist.of(Shop.EXPECTED)).status())
        .isEqualTo(RunStatus.FAILED);
  }

  private void aTaskToBuild() throws IOException {
    site.write("AGENTS.md", "Keep it small.\n");
    site.write("tasks.md", BuildFixture.task(1, "none"));
    site.on(
        "develop",
        request -> {
          Files.writeString(request.workspace().resolve("src/1.txt"), "new\n");
          return BuildFixture.DONE;
        });
    site.on("review", request -> Site.review(request, "complete: true"));
    site.on("qa", request -> Site.review(request, ""));
  }

  @Test
  void aMergeThatBreaksWhatQaPassedIsNotDelivered() throws Exception {
    aTaskToBuild();
    site.sh("git add -A && git -c user.name=T -c user.email=t@example.com commit -qm Shop");
    site.options = RunOptions.defaults();
    site.on(
        "checklist",
        request -> {
          site.write("src/1.txt", "mine\n");
          return Checklist.of(Shop.EXPECTED);
        });
    site.on("try", Shop.honest("1", "Apples"));
    site.on(
        "merge",
        request -> {
          Files.writeString(request.workspace().resolve("src/1.txt"), "mine\nnew\n");
          Files.writeString(request.workspace().resolve("src/index.html"), Shop.page("+"));
          return "Merged.";
        });
    site.on("mending/.*review", request -> Site.review(request, ""));
    site.says("fix", "It looks right to me.");

    var run =
        site.run(
            Build.builder().checks(Site.CHECK).product(Shop.WEB).build(),
            BuildRequest.openTasks().withQa());

    assertThat(run.status()).as("%s", run.failures()).isEqualTo(RunStatus.BLOCKED);
    assertThat(site.prompts("fix"))
        .as("%s", run.failures())
        .singleElement()
        .asString()
        .contains("It is 5.");
    assertThat(site.read("src/index.html")).isEqualTo(Shop.page("*"));
  }

  @Test
  void qaFailsABuildWhoseProductFailsItsChecklist() throws IOException {
    aTaskToBuild();
    site.write("src/index.html", Shop.page("+"));
    site.says("checklist", Checklist.of(Shop.EXPECTED, "Pears are free."));
    site.on("acceptance/try", Shop.honest("1", "Apples"));

    var run =
        site.run(
            Build.builder().checks(Site.CHECK).product(Shop.WEB).build(),
            BuildRequest.openTasks().withQa());

    assertThat(run.succeeded()).isFalse();
    assertThat(run.output().failures())
        .satisfiesExactly(
            it -> assertThat(it).contains("Failed when tried", "It is 5."),
            it -> assertThat(it).contains("Not verified", "Pears"));
  }
}
