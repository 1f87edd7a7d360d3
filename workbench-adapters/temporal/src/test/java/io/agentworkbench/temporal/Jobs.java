package io.agentworkbench.temporal;

import io.agentworkbench.CommandResult;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** The workflows of the cluster tests, and a worker process that serves them. */
public final class Jobs {
  static final Workflow<Integer, List<String>> ITEMS =
      Workflow.define(
          "items",
          Shape.of(Integer.class),
          Shape.listOf(String.class),
          (flow, count) ->
              flow.pipeline(
                  "items",
                  count.map(Jobs::numbers),
                  (each, item) -> each.agent("work").prompt("Work.").with("item", item)));

  static final Workflow<Integer, List<String>> STAGES =
      Workflow.define(
          "stages",
          Shape.of(Integer.class),
          Shape.listOf(String.class),
          (flow, count) ->
              flow.pipeline(
                  "items",
                  count.map(Jobs::numbers),
                  (each, item) -> {
                    Ref<String> draft = each.agent("draft").prompt("Draft.").with("item", item);
                    return each.agent("polish").prompt("Polish.").with("item", draft);
                  }));

  static final Workflow<String, String> APPROVED =
      Workflow.define(
          "approved",
          String.class,
          String.class,
          (flow, text) -> {
            Ref<String> draft = flow.agent("draft").prompt("Draft.").with("item", text);
            flow.approval("ok").showing(draft);
            return flow.agent("send").prompt("Send.").with("item", draft);
          });

  static final Workflow<Integer, String> LARGE =
      Workflow.define(
          "large",
          Integer.class,
          String.class,
          (flow, size) -> {
            Ref<String> text = flow.agent("large").prompt("Write at length.").with("size", size);
            flow.artifact("large.txt", text);
            return text;
          });

  /** Writes its process id to the file that it is given, and stays. */
  static final Workflow<String, CommandResult> LINGERING =
      Workflow.define(
          "lingering",
          String.class,
          CommandResult.class,
          (flow, file) ->
              flow.command(
                  "stay",
                  file.map(path -> List.of("sh", "-c", "echo $$ >\"$0\"; exec sleep 600", path))));

  private Jobs() {}

  static List<Integer> numbers(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  static String large(int size) {
    return "é漢x".repeat(size / 6);
  }

  /** Each answer holds the one before, so that a mixed-up item shows in the result. */
  static String answer(AgentRequest request) {
    return request.data().containsKey("size")
        ? large(request.data().get("size").asInt())
        : StepPaths.display(StepPaths.plain(request.step()))
            + "("
            + request.data().get("item").asText()
            + ")";
  }

  static WorkbenchBuilder builder(FakeAgentRuntime agents) {
    return Workbench.builder()
        .runtime(agents)
        .store(RunStores.inMemory())
        .register(ITEMS)
        .register(STAGES)
        .register(APPROVED)
        .register(LARGE)
        .register(LINGERING);
  }

  /**
   * Arguments: the address, the state folder, a file that lists the calls, after how many calls to
   * hang, and perhaps a workspace.
   */
  public static void main(String[] arguments) throws Exception {
    FakeAgentRuntime agents = new FakeAgentRuntime();
    AtomicInteger calls = new AtomicInteger();
    agents
        .onAny()
        .answerWith(
            request -> {
              Files.writeString(
                  Path.of(arguments[2]),
                  request.step()
                      + " "
                      + request.idempotencyKey()
                      + " "
                      + request.redelivery()
                      + "\n",
                  StandardOpenOption.CREATE,
                  StandardOpenOption.APPEND);
              if (calls.incrementAndGet() > Integer.parseInt(arguments[3])) {
                System.out.println("hanging " + request.step());
                new CountDownLatch(1).await();
              }
              return answer(request);
            });
    WorkbenchBuilder builder = builder(agents).concurrency(32);
    if (arguments.length > 4) {
      builder.workspace(Path.of(arguments[4]));
    }
    TemporalWorker worker =
        TemporalWorker.start(
            TemporalSettings.at(arguments[0]).state(Path.of(arguments[1])), builder);
    try (worker) {
      System.out.println("serving");
      System.in.readAllBytes();
    }
  }
}
