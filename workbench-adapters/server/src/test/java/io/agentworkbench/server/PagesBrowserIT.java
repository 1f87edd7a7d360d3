package io.agentworkbench.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.templates.report.Tab;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.valves.ValveBase;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pages in real Chromium, on a server of the test's own. */
class PagesBrowserIT {
  /** The host's own login. */
  private static final class Login extends ValveBase {
    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
      if ("login=ben".equals(request.getHeader("Cookie"))) {
        request.setUserPrincipal(() -> "ben");
      }
      getNext().invoke(request, response);
    }
  }

  private static Tab tab;

  @TempDir Path folder;
  private Served served;
  private LoopbackServer server;

  @BeforeAll
  static void launch() throws IOException {
    tab = new Tab().screen(1100, 800, "light");
  }

  @AfterAll
  static void quit() {
    tab.close();
  }

  @AfterEach
  void stop() throws IOException {
    tab.value("localStorage.clear(); sessionStorage.clear()");
    tab.open("about:blank");
    server.close();
    served.close();
  }

  @Test
  void aTaskIsStartedSteeredSentBackWithALineCommentAndApproved() throws Exception {
    Files.writeString(folder.resolve("fee.txt"), "flat 499\n");
    git("init", "-q");
    git("add", "-A");
    git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Start");
    serve(
        Served.workflow(
            (flow, goal) -> {
              flow.agent("work").prompt("Reach the goal.").with("goal", goal);
              Ref<Reply> reply = flow.approval("first").mayRefuse().boundToWorkspace();
              flow.agent("revise").prompt("Revise.").with("request", reply.map(Reply::text));
              flow.approval("second").boundToWorkspace();
              flow.deliver("deliver");
              return goal;
            }),
        Optional.of(folder));
    CountDownLatch never = new CountDownLatch(1);
    served
        .agents
        .onStep("work")
        .answerWith(
            request -> {
              if (!request.prompt().contains("From 50 dollars")) {
                never.await();
              }
              Files.writeString(request.workspace().resolve("fee.txt"), "flat 499\nfree 50\n");
              return "Done.";
            });
    served
        .agents
        .onStep("revise")
        .answerWith(
            request -> {
              assertThat(request.prompt()).contains("fee.txt:2\n> free 50\nIn cents / please");
              Files.writeString(request.workspace().resolve("fee.txt"), "flat 499\nfree 5000\n");
              return "Done.";
            });

    open("");
    press("a[href=start]");
    type("[name=v]", "Free shipping");
    press("button.primary[type=submit]");
    await(".notice.busy");
    type("#steer textarea", "From 50 dollars");
    press("#steer button");
    press(".asking a");
    focus(".patch").press("ArrowDown", "Enter").press("In cents / please".split(""));

    // Neither a restart nor a reload loses the comment.
    int port = server.url().getPort();
    server.close();
    await("#offline:not([hidden])");
    server = LoopbackServer.start(served.desk, settings(port));
    await("#offline[hidden]");
    tab.value("document.body.id = 'before'; location.reload()");
    await("body:not(#before) .comment textarea");
    assertThat(tab.text("document.querySelector('.comment textarea').value")).endsWith("please");
    press("button[value=changes]");
    press(".asking a");
    await("button[value=approve]");
    assertThat(tab.text("document.querySelector('.patch').textContent")).contains("+free 5000");

    // The checkout is edited behind the open page.
    String id = served.workbench.runIds().getFirst();
    Path mine = served.workbench.await(id).checkout().orElseThrow().resolve("fee.txt");
    Files.writeString(mine, "free for all\n");
    press("button[value=approve]");
    await(".problem:not(:empty)");
    assertThat(served.workbench.result(id).questions()).hasSize(1);
    assertThat(folder.resolve("fee.txt")).hasContent("flat 499\n");
    Files.writeString(mine, "flat 499\nfree 5000\n");

    press("button[value=approve]");
    await(".status.good");
    RunResult<?> run = served.workbench.await(id);
    assertThat(run.succeeded()).isTrue();
    assertThat(run.notes().getFirst().by()).isEqualTo("ana");
    assertThat(folder.resolve("fee.txt")).hasContent("flat 499\nfree 5000\n");
  }

  @Test
  void aLivePageKeepsWhatIsTypedAndOpenAndFindsAStepThatItDoesNotHold() throws Exception {
    List<Integer> items = IntStream.range(0, 150).boxed().toList();
    serve(
        Served.workflow(
            (flow, goal) -> {
              flow.pipeline("files", Ref.of(items), (each, n) -> each.agent("see").prompt("See."));
              flow.approval("first");
              flow.approval("second");
              return goal;
            }),
        Optional.empty());
    served.agents.onStep("files[77]/see").answer("A needle.");
    served.agents.onAny().answer("Fine.");
    Question first = served.run("Go").questions().getFirst();
    open("run?id=" + first.runId() + "#step-9");
    await("#step-9[open] .attempt");
    type("#steer textarea", "Half a thou");

    served.workbench.answer(first.runId(), first.id(), Reply.approve("ben"));
    tab.until("document.querySelectorAll('#approvals .entry').length === 2");

    assertThat(tab.press("g", "h", "t").text("document.activeElement.value"))
        .isEqualTo("Half a thought");
    await("#step-9[open] .attempt");
    type("#search", "needle");
    tab.until("document.getElementById('matches').value === '1 of 152 steps'");
    assertThat(tab.text("document.querySelector('.step .who').title")).isEqualTo("files[77]/see");
  }

  @Test
  void typedTextOutlastsAnotherTabsDraftAndASlowAnswer() throws IOException {
    serve(Served.SIGN, Optional.empty());
    String page = "run?id=" + served.run("Go").runId();
    open(page);
    type("#steer textarea", "Mine");
    // All that another tab leaves behind when its own form has been sent.
    tab.value("localStorage.clear()");
    open(page);
    await("#steer textarea");
    assertThat(tab.text("document.querySelector('#steer textarea').value")).isEqualTo("Mine");

    tab.value(
        "{ const real = fetch, gate = new Promise(go => window.go = go);"
            + " window.fetch = (...all) => gate.then(() => real(...all)); 0 }");
    press("#steer button");
    type("#steer textarea", "!");
    tab.value("go()");

    await("#acts [role=status]");
    assertThat(tab.text("document.querySelector('#steer textarea').value")).contains("!");
  }

  @Test
  void whatAgentsWriteStaysTextOnEveryPageWhichFitsAPhone() throws IOException {
    String text =
        "</textarea></title>\"'><img src=x onerror=window.ran=1><script>window.ran=1</script>";
    serve(
        Served.workflow(
            (flow, goal) -> {
              flow.phase(text);
              flow.artifact("plan.md", goal);
              flow.artifact(
                  "a.svg",
                  goal.map(
                      it ->
                          "<svg xmlns='http://www.w3.org/2000/svg'><script>parent.ran=1</script></svg>"));
              flow.approval("sign").question(goal).showing(text, goal);
              return goal;
            }),
        Optional.empty());
    Question question = served.run(text + "W".repeat(200)).questions().getFirst();
    tab.screen(360, 740, "dark");

    for (String page : List.of("", "run?id=" + question.runId(), Served.review(question))) {
      open(page);
      assertThat(tab.text("document.body.innerText")).contains(text);
      assertThat(tab.text("typeof window.ran")).isEqualTo("undefined");
      assertThat(tab.text("document.querySelectorAll('script, img:not([src^=data])').length"))
          .isEqualTo("1");
      assertThat(tab.value("document.documentElement.scrollWidth").asInt()).as(page).isEqualTo(360);
    }
    await("#screenshots img");
    tab.screen(1100, 800, "light");
  }

  @Test
  void aServletHostMountsThePagesBehindItsLoginAndNamesThePerson() throws Exception {
    serve(Served.SIGN, Optional.empty());
    String id =
        served.desk.start(Task.withGoal("ship", "Größer").with(RunOptions.defaults().withId("r")));
    served.workbench.await(id);
    Tomcat tomcat = new Tomcat();
    tomcat.setSilent(true);
    tomcat.setBaseDir(folder.toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    Context application = tomcat.addContext("/shop", folder.toString());
    Desk desk = served.desk;
    var servlet = new PagesServlet(desk, request -> Optional.ofNullable(request.getRemoteUser()));
    Tomcat.addServlet(application, "pages", servlet).addMapping("/admin/workbench/*");
    application.getPipeline().addValve(new Login());

    tomcat.start();
    try {
      String address =
          "http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/shop/admin/workbench";
      tab.open(address).until("document.body.innerText.includes('You may not')");
      tab.value("document.cookie = 'login=ben; path=/shop'");
      tab.open(address);
      press("a.item.wait");
      press("button[value=approve]");
      await(".status.good");
      assertThat(tab.text("document.querySelector('.goal').textContent")).isEqualTo("Größer");
    } finally {
      tomcat.stop();
      tomcat.destroy();
    }
    RunResult<?> run = served.workbench.await(id);
    assertThat(run.status()).isEqualTo(RunStatus.COMPLETED);
    assertThat(run.replies().getFirst().reply().by()).isEqualTo("ben");
  }

  private void serve(Workflow<?, ?> workflow, Optional<Path> workspace) throws IOException {
    served = new Served(workflow, workspace);
    server = LoopbackServer.start(served.desk, settings(0));
  }

  private static LoopbackServer.Settings settings(int port) {
    return new LoopbackServer.Settings(port, "a-token-for-this-test-only", "ana", List.of());
  }

  private void open(String page) throws IOException {
    tab.open("about:blank").open(server.url() + page);
    await("main");
  }

  private static Tab await(String selector) throws IOException {
    return tab.until(
        "document.readyState === 'complete' && !!document.querySelector('" + selector + "')");
  }

  private static Tab focus(String selector) throws IOException {
    await(selector).value("document.querySelector('" + selector + "').focus()");
    return tab;
  }

  private static void press(String selector) throws IOException {
    focus(selector).press("Enter");
  }

  private static void type(String selector, String text) throws IOException {
    focus(selector).press(text.split(""));
  }

  private void git(String... arguments) throws IOException {
    ProcessBuilder git = new ProcessBuilder("git").directory(folder.toFile());
    git.command().addAll(List.of(arguments));
    git.environment().put("HOME", folder.toString());
    assertThat(git.start().onExit().join().exitValue()).isZero();
  }
}
