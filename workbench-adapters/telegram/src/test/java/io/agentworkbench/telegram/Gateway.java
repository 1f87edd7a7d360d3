package io.agentworkbench.telegram;

import com.google.common.collect.Iterables;
import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.server.Desk;
import io.agentworkbench.server.chat.Chat;
import io.agentworkbench.testing.FakeAgentRuntime;
import io.agentworkbench.testing.FakeClock;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A chat with a real engine behind it, and the stand-in before it. */
abstract class Gateway {
  /** Ids have up to 52 bits. */
  static final long ME = 5_000_000_001L;

  static final long COLLEAGUE = 2;
  static final long STRANGER = 3;

  enum Size {
    SMALL,
    LARGE
  }

  private static final List<Workflow<String, String>> WORKFLOWS =
      List.of(
          Workflow.define(
              "ship",
              String.class,
              String.class,
              (flow, goal) -> {
                Ref<String> plan = flow.agent("plan").prompt("Plan.").with("goal", goal);
                flow.approval("go").showing(plan);
                return flow.agent("build").prompt("Build.").with("plan", plan);
              }),
          Workflow.define(
              "order",
              String.class,
              String.class,
              (flow, goal) ->
                  flow.ask("size", "Which size?", Size.class)
                      .zip(
                          flow.ask("count", "How many?", Integer.class),
                          (size, n) -> n + " " + size)));

  final FakeAgentRuntime agents = new FakeAgentRuntime();
  final FakeClock clock = new FakeClock();
  final BlockingQueue<String> problems = new LinkedBlockingQueue<>();
  @TempDir Path folder;
  StandInTelegram telegram;
  Workbench workbench;
  Chat chat;
  private Telegram bot;

  @BeforeEach
  void open() throws IOException {
    telegram = new StandInTelegram();
    agents.onStep("build").answer("Shipped.");
    WorkbenchBuilder engine = Workbench.builder().store(RunStores.inMemory()).runtime(agents);
    WORKFLOWS.forEach(engine::register);
    workbench = engine.build();
    start("ship", "order");
  }

  /** Serves these workflows, each as a project of its name. */
  void start(String... projects) {
    bot = new Telegram(new BotApi(StandInTelegram.TOKEN, telegram.address(), telegram::pass));
    Chat.Builder builder =
        Chat.builder(bot, Desk.of(workbench, WORKFLOWS), folder.resolve("chat.json"))
            .allow("" + ME)
            .allow("" + COLLEAGUE)
            .onProblem(problems::add)
            .clock(clock::now)
            .interval(Duration.ofMillis(20));
    List.of(projects).forEach(name -> builder.project(name, name, RunOptions.defaults()));
    chat = builder.start();
  }

  void stop() {
    chat.close();
    bot.close();
  }

  @AfterEach
  void close() {
    stop();
    workbench.close();
    telegram.close();
  }

  /** Starts a task whose plan is this, and gives the message with the buttons. */
  StandInTelegram.Sent asked(String plan) throws InterruptedException {
    agents.onStep("plan").answer(plan);
    telegram.say(ME, "Ship it");
    return telegram.take("To ask for changes");
  }

  RunResult<?> onlyRun() {
    return Iterables.getOnlyElement(workbench.runs());
  }

  void awaitProblem(String text) throws InterruptedException {
    while (!problems.take().contains(text)) {
      // Others may come first.
    }
  }
}
