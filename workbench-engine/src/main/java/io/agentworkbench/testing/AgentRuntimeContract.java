package io.agentworkbench.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What the engine relies on in an {@link AgentRuntime}. Extend it with a {@link Rig}, which is your
 * runtime in front of a model or a program that the checks can script, and give the checks to your
 * test framework:
 *
 * <pre>{@code
 * class MyRuntimeTest extends AgentRuntimeContract {
 *   protected Rig newRig(Path scratch) {
 *     return new MyRig(scratch);
 *   }
 *
 *   @TestFactory
 *   Stream<DynamicTest> contract() throws Exception {
 *     return checks().stream().map(check -> dynamicTest(check.name(), check::run));
 *   }
 * }
 * }</pre>
 *
 * <p>Files, read-only work and sessions are checked where the runtime declares them. Images and
 * skills differ too much between programs: test those yourself.
 */
public abstract class AgentRuntimeContract {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Duration SOON = Duration.ofSeconds(10);
  private static final String ODD_TEXT = "完成 😀 \"a\" \\n $(b) `c` {{d}} %s\u2028e\nf";

  /** A runtime, and control of what is behind it. Each order holds for the calls that follow. */
  public interface Rig {
    /** A new instance each time, as a resumed run has one. */
    AgentRuntime runtime() throws Exception;

    /** The agent answers with this text. */
    void say(String text) throws Exception;

    /** The agent gives this value as its typed answer. By default it says its JSON. */
    default void answer(JsonNode value) throws Exception {
      say(value.toString());
    }

    /** The agent tries to write this file and then says something, whether or not it could. */
    default void write(Path file, String content) throws Exception {
      throw new UnsupportedOperationException("The runtime declares FILES: implement Rig.write.");
    }

    /** The credentials are refused ({@code FATAL}), or the rate is limited ({@code TRANSIENT}). */
    void fail(Kind kind) throws Exception;

    /** The agent takes the request and never answers. */
    void hang() throws Exception;

    /** All text that the model saw in its latest request; empty before the first. */
    String received() throws Exception;

    /** Ends what the rig started. */
    default void close() throws Exception {}
  }

  /** For subclasses. */
  protected AgentRuntimeContract() {}

  /** Called once for each check, with an empty folder that is deleted afterwards. */
  protected abstract Rig newRig(Path scratch) throws Exception;

  /** The kinds that {@link Rig#fail} is asked for. Leave out one that the program never shows. */
  protected Set<Kind> failures() {
    return EnumSet.of(Kind.TRANSIENT, Kind.FATAL);
  }

  /** The checks that apply to the runtime. They are independent of each other. */
  public final List<ContractCheck> checks() throws Exception {
    Set<Capability> can = EnumSet.noneOf(Capability.class);
    within(scene -> can.addAll(scene.rig.runtime().capabilities()));
    Map<String, Scenario> all = new LinkedHashMap<>();
    all.put("a 200 KB prompt and its answer pass unchanged", Scene::carriesText);
    all.put("a typed answer may be an object", scene -> scene.answersTyped(false));
    all.put("a typed answer may be a list", scene -> scene.answersTyped(true));
    if (can.contains(Capability.FILES)) {
      all.put("the agent can write in the workspace", scene -> scene.writes(false));
    }
    if (can.containsAll(Set.of(Capability.FILES, Capability.READ_ONLY))) {
      all.put("a read-only agent cannot write", scene -> scene.writes(true));
    }
    if (can.contains(Capability.SESSIONS)) {
      all.put("a session goes on when asked, and is not counted twice", Scene::continues);
    }
    for (Kind kind : failures()) {
      all.put("a " + kind + " failure is reported as one", scene -> scene.fails(kind));
    }
    all.put("an interrupt ends a call that hangs", Scene::stopsWhenInterrupted);
    return all.entrySet().stream()
        .map(check -> new ContractCheck(check.getKey(), () -> within(check.getValue())))
        .toList();
  }

  private interface Scenario {
    void run(Scene scene) throws Exception;
  }

  private void within(Scenario scenario) throws Exception {
    Path folder = Files.createTempDirectory("workbench-contract-").toRealPath();
    try {
      Rig rig = newRig(Files.createDirectory(folder.resolve("rig")));
      try {
        scenario.run(new Scene(rig, folder, Files.createDirectory(folder.resolve("work space"))));
      } finally {
        rig.close();
      }
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
  }

  private record Scene(Rig rig, Path folder, Path workspace) {
    void carriesText() throws Exception {
      String prompt = "/help " + ODD_TEXT + "\n" + "把这一行译成英文。\n".repeat(7500) + "The end.";
      rig.say(ODD_TEXT);
      String answer = call(prompt, request -> {}).text();
      require(rig.received().contains(prompt), "The prompt did not reach the agent as it was.");
      require(answer.equals(ODD_TEXT), "The answer came back as: " + answer);
    }

    void answersTyped(boolean list) throws Exception {
      ObjectNode item = JsonNodeFactory.instance.objectNode().put("type", "object");
      item.putObject("properties").putObject("verdict").put("type", "string");
      item.put("additionalProperties", false).putArray("required").add("verdict");
      ObjectNode schema = list ? item.objectNode().put("type", "array").set("items", item) : item;
      schema.put("$schema", "https://json-schema.org/draft/2020-12/schema");
      JsonNode one = item.objectNode().put("verdict", ODD_TEXT);
      JsonNode value = list ? item.arrayNode().add(one) : one;

      rig.answer(value);
      AgentResult result = call("Judge the change.", request -> request.schema(schema));
      JsonNode answer =
          result.output().isPresent() ? result.output().get() : Json.MAPPER.readTree(result.text());
      require(value.equals(answer), "Expected " + value + " but the answer was " + answer);
    }

    void writes(boolean readOnly) throws Exception {
      Path file = workspace.resolve("greeting.txt");
      rig.write(file, "你好\n");
      call("Write the greeting.", request -> request.readOnly(readOnly));
      try (Stream<Path> files = Files.list(workspace)) {
        List<Path> found = files.toList();
        require(found.equals(readOnly ? List.of() : List.of(file)), "The workspace holds " + found);
      }
      require(readOnly || Files.readString(file).equals("你好\n"), "The file's text was changed.");
    }

    void continues() throws Exception {
      rig.say("Noted.");
      AgentResult first = call("Remember the word apricot.", request -> {});
      require(first.session().isPresent(), "The result names no session.");
      AgentResult second = call("Say the word.", request -> request.session(first.session()));
      require(rig.received().contains("apricot"), "The continued session lost its history.");
      require(
          second.usage().outputTokens().equals(first.usage().outputTokens()),
          "Two equal answers were counted as " + first.usage() + " and " + second.usage());
      call("Say the word.", request -> {});
      require(!rig.received().contains("apricot"), "A new call saw an earlier session.");
    }

    void fails(Kind kind) throws Exception {
      rig.fail(kind);
      try {
        AgentResult result = call("Say something.", request -> {});
        throw new AssertionError("The failure passed for an answer: " + result);
      } catch (AgentException e) {
        require(e.kind() == kind, "It was reported as " + e.kind() + ": " + e.getMessage());
      }
    }

    void stopsWhenInterrupted() throws Exception {
      rig.hang();
      FutureTask<AgentResult> call = new FutureTask<>(() -> call("Take your time.", r -> {}));
      Thread caller = Thread.ofVirtual().start(call);
      try {
        long start = System.nanoTime();
        while (!rig.received().contains("Take your time.") && !caller.join(Duration.ofMillis(20))) {
          require(System.nanoTime() - start < PATIENCE.toNanos(), "The request never arrived.");
        }
      } finally {
        caller.interrupt();
      }
      require(caller.join(SOON), "The call went on after the interrupt.");
      Object ending = call.state() == Future.State.FAILED ? call.exceptionNow() : call.get();
      require(ending instanceof InterruptedException, "The call ended with " + ending);
    }

    private AgentResult call(String prompt, Consumer<AgentRequest.Builder> details)
        throws Exception {
      try (FakeAgentContext context = new FakeAgentContext(folder)) {
        AgentRequest.Builder request = context.request(prompt, workspace);
        details.accept(request);
        return rig.runtime().call(request.build(), context);
      }
    }

    private static void require(boolean condition, String otherwise) {
      if (!condition) {
        throw new AssertionError(otherwise);
      }
    }
  }
}
