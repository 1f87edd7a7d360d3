package io.agentworkbench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.cli.internal.Cli;
import io.agentworkbench.cli.internal.terminal.Shell;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The command with its socket, its store and real programs for agents. */
class ServeIT {
  private static final String ASKS =
      """
      name: asks
      steps:
        - approval: Go on?
        - id: said
          agent: Say who you are.
      output: ${said}
      """;

  private final CliFixture cli;
  private final Workbench store;
  private final HttpClient http = HttpClient.newHttpClient();
  private Shell shell;
  private CompletableFuture<Integer> serving;
  private URI url;

  ServeIT(@TempDir Path folder) {
    cli = new CliFixture(folder);
    store = Workbench.builder().store(RunStores.journal(cli.state())).build();
  }

  @AfterEach
  void close() {
    stop();
    store.close();
    http.close();
  }

  @Test
  void runsFromTheTerminalGoOnUnderTheirOwnOptionsWhenAnsweredAnywhereOrDue() throws Exception {
    cli.write("asks.yaml", ASKS);
    cli.write("gone.yaml", ASKS);
    String edited = "name: edited\nsteps:\n  - {id: a, agent: One.}\n  - approval: Go on?\n";
    cli.write("edited.yaml", edited);
    cli.write("bell.yaml", "name: bell\nsteps:\n  - signal: ring\n  - sleep: 1s\n");
    String mine = cli.program("mine", saying("mine"));
    for (String id : List.of("page", "terminal")) {
      cli.run("run", "asks.yaml", "--exec", mine, "--run-id", id).exits(4);
    }
    cli.run("run", "gone.yaml", "--exec", mine, "--run-id", "gone").exits(4);
    cli.run("run", "bell.yaml", "--exec", mine, "--run-id", "bell").exits(4);
    cli.run("run", "edited.yaml", "--exec", mine, "--run-id", "edited").exits(4);
    cli.write("edited.yaml", edited.replace("a, agent: One.", "b, agent: Two."));
    Files.delete(cli.dir().resolve("gone.yaml"));
    start("serve", "--port", "0", "--exec", cli.program("other", saying("other")));

    reply("page", "approve", Json.object());
    reply("gone", "approve", Json.object());
    reply("edited", "approve", Json.object());
    assertThat(get("run?id=edited")).contains("by itself. Its workflow has been edited.");
    cli.run("approve", "terminal").exits(0);
    cli.run("signal", "bell", "ring", "now").exits(0);

    assertThat(completed("page").output().toString()).contains("mine");
    assertThat(completed("terminal").output().toString()).contains("mine");
    completed("bell");
    Files.writeString(cli.state().resolve("runs/edited/journal.jsonl"), "{broken\n");
    until(() -> get(""), home -> home.contains("damaged/edited"));
    assertThat(get("run?id=gone")).contains("It cannot go on by itself. There is no file");
  }

  @Test
  void twoServersOnOneStorePayOnceForARunThatTheTerminalAnswers() throws Exception {
    cli.write("asks.yaml", ASKS);
    Path calls = cli.home().resolve("calls");
    String agent = cli.program("agent", "echo call >>" + calls + "; " + saying("done"));
    cli.run("run", "asks.yaml", "--exec", agent, "--run-id", "one").exits(4);
    start("serve", "--port", "0");
    Shell first = shell;
    CompletableFuture<Integer> firstServing = serving;
    try {
      start("serve", "--port", "0");

      cli.run("approve", "one").exits(0);

      completed("one");
    } finally {
      first.interrupt();
      assertThat(firstServing.join()).isZero();
    }
    stop();
    assertThat(calls).hasContent("call");
  }

  @Test
  void aScriptStartedOnThePageOutlivesARestartAtTheSameAddress() throws Exception {
    cli.write(
        ".claude/workflows/slow.js",
        "export const meta = {name: 'slow', description: 'Waits'}\nreturn await agent('Go')");
    Path gate = cli.home().resolve("gate");
    Path seen = cli.home().resolve("seen");
    String agent =
        cli.program(
            "agent",
            "{ env; echo \"$@\"; cat; } >> %s; [ -e %s ] || { touch %2$s; sleep 300; }; %3$s"
                .formatted(seen, gate, saying("done")));
    start("serve", "--port", "0", "--exec", agent);
    URI before = url;
    ObjectNode form = Json.object();
    form.putObject("fields").put("workflow", "slow").put("v", "--");
    String id = post("start", form).replaceAll(".*id=([\\w-]+).*", "$1");
    until(() -> Files.exists(gate), it -> it);

    stop();
    assertThat(store.result(id).status()).isEqualTo(RunStatus.SUSPENDED);
    start("serve", "--port", "0");

    assertThat(completed(id).output().toString()).contains("done");
    assertThat(url.getPath()).isEqualTo(before.getPath());
    assertThat(seen).content().contains("Go").doesNotContain(url.getPath().replace("/", ""));
    stop();
    start("serve", "--port", "0", "--new-token");
    assertThat(url.getPath()).isNotEqualTo(before.getPath());
  }

  @Test
  void aRunThatAProvidersLimitStoppedGoesOnWhenThatEnds() throws Exception {
    cli.write("a.yaml", "name: a\nsteps:\n  - agent: Go.\n");
    cli.agents().onAny().rateLimited(Duration.ofHours(2));
    cli.run("run", "a.yaml", "--runtime", "fake", "--run-id", "later").exits(1);
    // The same journal, as it would be three hours after the stop.
    var journals = RunStores.journal(cli.state());
    Instant reset = store.result("later").resumeAt().orElseThrow();
    try (var journal = journals.create("due")) {
      for (var event : journals.read("later", 0)) {
        String json =
            event.toJson().toString().replace(reset.toString(), reset.minusSeconds(10_800) + "");
        journal.append(RunEvent.fromJson("due", Json.read(json)));
      }
    }
    long length = journals.read("later", 0).size();
    start("serve", "--port", "0");

    until(() -> journals.read("due", length), events -> !events.isEmpty());

    stop();
    assertThat(journals.read("later", length)).isEmpty();
  }

  @Test
  void aRunThatWaitsForAProvidersLimitCanBeCalledOffForGood() throws Exception {
    cli.write("a.yaml", "name: a\nsteps:\n  - agent: Go.\n");
    cli.agents().onAny().rateLimited(Duration.ofHours(2));
    cli.run("run", "a.yaml", "--runtime", "fake", "--run-id", "later").exits(1);
    cli.run("run", "a.yaml", "--runtime", "fake", "--run-id", "typed").exits(1);
    assertThat(cli.run("cancel", "typed").exits(0).out()).contains("will not be tried again");
    start("serve", "--port", "0");
    assertThat(get("run?id=typed")).contains("do-resume").doesNotContain("will be tried again");
    assertThat(get("run?id=later")).contains("It will be tried again at", "do-cancel");
    ObjectNode form = Json.object();
    form.putObject("fields").put("run", "later");

    post("cancel", form);

    stop();
    start("serve", "--port", "0");
    assertThat(get("run?id=later")).contains("do-resume").doesNotContain("will be tried again");
  }

  @Test
  @Timeout(600) // A whole task with four replies, which a busy machine takes minutes for.
  void theDemoTakesACommentOnALineAndDeliversItsChange() throws Exception {
    start("demo", "--serve", "--dir", ".", "--run-id", "demo");
    ObjectNode restore = Json.object();
    restore.putObject("fields").put("text", "Put the test back.");
    ObjectNode comment = Json.object();
    comment
        .putArray("comments")
        .addObject()
        .put("where", "shipping.sh:4")
        .put("quote", "FREE_FROM=5000")
        .put("text", "That is $50.");

    reply("demo", "approve", Json.object());
    reply("demo", "changes", restore);
    assertThat(reply("demo", "changes", comment))
        .contains("Evidence: ", "<b>Plan</b>", "<b>Decisions</b>", "<b>Walkthrough</b>")
        .contains("+FREE_FROM=5000");
    reply("demo", "approve", Json.object());

    assertThat(completed("demo").workspace().orElseThrow().resolve("shipping.sh"))
        .content()
        .contains("# That is $50.\nFREE_FROM=5000");
  }

  private void start(String... arguments) throws Exception {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Map<String, String> environment = Map.of("HOME", cli.home().toString(), "USER", "tester");
    InputStream in = InputStream.nullInputStream();
    shell =
        new Shell(cli.dir(), environment, in, out, new ByteArrayOutputStream(), Optional::empty);
    List<String> line =
        Stream.concat(Stream.of(arguments), Stream.of("--json", "--state", cli.state().toString()))
            .toList();
    serving = CompletableFuture.supplyAsync(() -> Cli.run(shell, line), Thread::startVirtualThread);
    String printed = until(() -> out.toString(UTF_8), text -> text.endsWith("\n"));
    assertThat(printed).contains("\"url\"");
    url = URI.create(Json.read(printed).path("url").asText());
  }

  private void stop() {
    shell.interrupt();
    assertThat(serving.join()).isZero();
  }

  /** Replies as the review's form does, and gives that page. */
  private String reply(String id, String choice, ObjectNode form) throws Exception {
    RunResult<?> run =
        until(
            () -> store.result(id),
            it ->
                !store.isDriven(id)
                    && (it.status() != RunStatus.WAITING || !it.questions().isEmpty())
                    && it.status() != RunStatus.RUNNING);
    assertThat(run.questions()).as("%s", run.failures()).hasSize(1);
    Question question = run.questions().getFirst();
    String page = get("review?id=" + id + "&question=" + question.id());
    Pattern.compile("type=\"hidden\" name=\"(\\w+)\" value=\"([^\"]*)\"")
        .matcher(page)
        .results()
        .forEach(found -> form.withObjectProperty("fields").put(found.group(1), found.group(2)));
    post("reply", form.put("choice", choice));
    return page;
  }

  private String get(String page) throws IOException, InterruptedException {
    return send(HttpRequest.newBuilder(url.resolve(page)));
  }

  private String post(String act, ObjectNode form) throws IOException, InterruptedException {
    return send(
        HttpRequest.newBuilder(url.resolve("do-" + act))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(form.put("once", "1-1").toString())));
  }

  private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<String> response =
        http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return response.body();
  }

  private RunResult<?> completed(String id) throws Exception {
    List<RunStatus> underWay = List.of(RunStatus.RUNNING, RunStatus.WAITING, RunStatus.SUSPENDED);
    RunResult<?> run = until(() -> store.result(id), it -> !underWay.contains(it.status()));
    assertThat(run.succeeded()).as("%s", run.failures()).isTrue();
    return run;
  }

  private static String saying(String text) {
    return "cat >/dev/null; echo '{\"text\": \"" + text + "\"}'";
  }

  /** The server has no latch to wait on. */
  private static <T> T until(Callable<T> look, Predicate<T> wanted) throws Exception {
    Instant end = Instant.now().plus(Duration.ofMinutes(2));
    for (T seen = look.call(); ; seen = look.call()) {
      if (wanted.test(seen)) {
        return seen;
      }
      assertThat(Instant.now()).as("still %s", seen).isBefore(end);
      Thread.sleep(250);
    }
  }
}
