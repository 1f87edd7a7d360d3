package io.agentworkbench.agents.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentException.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes the agent in one pane from its start to its answer, and never sends the task twice. */
final class HerdrAgent {
  /** Runs one Herdr command. */
  interface Client {
    HerdrResponse run(String... arguments) throws IOException, InterruptedException;
  }

  // Waits are renewed until the engine's own deadline interrupts them.
  private static final String WAIT_MILLIS = "60000";
  private static final String LONGEST_START_MILLIS = "300000";
  private static final String KEYS = "keys ";

  /**
   * How agents show a failure of their service. Other lines of the screen are the model's own
   * words.
   */
  private static final Pattern ERROR_LINE =
      Pattern.compile(
          "(?im)^\\W*((API )?Error\\b|You.(ve (hit|reached) your|re out of)|Your (org|workspace) is out of|Credit balance).*$");

  private final Client herdr;
  private final String name;
  private final String pane;
  private final AgentContext context;

  HerdrAgent(Client herdr, String name, String pane, AgentContext context) {
    this.herdr = herdr;
    this.name = name;
    this.pane = pane;
    this.context = context;
  }

  void start(String kind, List<String> options) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "agent",
                "start",
                name,
                "--kind",
                kind,
                "--pane",
                pane,
                "--timeout",
                LONGEST_START_MILLIS));
    if (!options.isEmpty()) {
      command.add("--");
      command.addAll(options);
    }
    HerdrResponse started = herdr.run(command.toArray(String[]::new));
    // At a timeout Herdr forgets the agent's name, so there is nothing left to wait for.
    if (started.failedWith("timeout")) {
      throw Herdr.FAULTS.failure(
          Kind.FATAL,
          "did not see its agent get ready in five minutes: check that the agent starts by hand in a pane.");
    }
    // Herdr gives a new pane's shell only two seconds to start.
    if (started.failedWith("agent_pane_busy")) {
      throw Herdr.FAULTS.failure(Kind.TRANSIENT, "found no shell prompt in its new pane.");
    }
    // It may be asking whether to trust the folder: its state tells.
    if (!started.failedWith("agent_not_ready")) {
      started.orThrow();
    }
  }

  /** Returns once the agent is at rest and has written its answer. */
  void work(Path task, Path answer) throws IOException, InterruptedException {
    deliver("Read the file " + task + " and do what it says.", task, answer);
    if (!Files.isRegularFile(answer)) {
      deliver(
          "Do not start again. When done, write your final answer to " + answer, answer, answer);
    }
    if (!Files.isRegularFile(answer)) {
      String screen = screen();
      throw ERROR_LINE
          .matcher(screen)
          .results()
          .reduce((earlier, later) -> later)
          .map(
              line ->
                  Herdr.FAULTS.reported(
                      Faults.statusIn(line.group().replaceFirst("(?i)^\\W*Error: ", "")),
                      line.group(),
                      Usage.unknown()))
          .filter(failure -> failure.kind() != Kind.CALL)
          .orElseGet(
              () ->
                  Herdr.FAULTS.failure(
                      Kind.CALL,
                      "got no answer file from its agent, whose screen ends: "
                          + Faults.ending(screen)));
    }
  }

  /** Sends a line that names a file, and waits until the agent has worked and come to rest. */
  private void deliver(String line, Path named, Path answer)
      throws IOException, InterruptedException {
    int stalls = 0;
    while (true) {
      // A wait could otherwise be ended by work that began before the line was sent.
      long before = awaitRest();
      HerdrResponse sent =
          herdr.run("agent", "prompt", name, line, "--wait", "--timeout", WAIT_MILLIS);
      if (sent.failedWith("agent_blocked")) {
        continue; // Nothing was sent.
      }
      boolean stalled = sent.failedWith("agent_prompt_stalled");
      if (!stalled && !sent.failedWith("timeout")) {
        sent.orThrow();
      }
      if (awaitRest() != before || !stalled || Files.exists(answer)) {
        return;
      }
      // The line may be wrapped on the screen.
      boolean typed = screen().replaceAll("\\s", "").contains(named.getFileName().toString());
      if (typed || ++stalls > 1) {
        askPerson("has not begun its task, and sending that again might run it twice");
        awaitRest();
        return;
      }
    }
  }

  /** Waits until the agent is ready for input, and gives the count of its changes of state. */
  private long awaitRest() throws IOException, InterruptedException {
    while (true) {
      JsonNode agent = herdr.run("agent", "get", name).orThrow().path("agent");
      switch (agent.path("agent_status").asText()) {
        case "idle", "done" -> {
          if (!agent.path("launch_pending").asBoolean()) {
            return agent.path("state_change_seq").asLong();
          }
          // Herdr refuses prompts until it has seen the start through.
          await("--until", "working", "--timeout", "500");
        }
        case "blocked" -> askPerson("is waiting at a prompt");
        // Also "unknown", which is no evidence of an end.
        default -> await("--timeout", WAIT_MILLIS);
      }
    }
  }

  private void await(String... options) throws IOException, InterruptedException {
    HerdrResponse waited = herdr.run(with(Stream.of(options), "agent", "wait", name));
    if (!waited.failedWith("timeout")) {
      waited.orThrow();
    }
  }

  private void askPerson(String trouble) throws IOException, InterruptedException {
    String reply =
        context
            .ask(
                """
                The agent in the Herdr pane %s %s. Attend to it there and reply "continue"; or \
                reply "keys" and the keys to press, such as "keys y enter"; or reply "stop".

                %s\
                """
                    .formatted(pane, trouble, screen()))
            .strip();
    if (reply.equalsIgnoreCase("stop")) {
      throw Herdr.FAULTS.failure(Kind.CALL, "was told by a person to stop its agent.");
    }
    if (reply.toLowerCase(Locale.ROOT).startsWith(KEYS)) {
      Stream<String> keys =
          Pattern.compile("\\s+").splitAsStream(reply.substring(KEYS.length()).strip());
      HerdrResponse pressed = herdr.run(with(keys, "agent", "send-keys", name));
      if (pressed.error().isEmpty()) {
        // The screen takes a moment to change, and the same question must not be put twice.
        await("--until", "working", "--timeout", "4000");
      } else {
        context.activity("Herdr did not take those keys: " + pressed.text());
      }
    }
  }

  private String screen() throws IOException, InterruptedException {
    HerdrResponse screen = herdr.run("agent", "read", name, "--source", "visible");
    screen.orThrow();
    return screen.text();
  }

  private static String[] with(Stream<String> rest, String... first) {
    return Stream.concat(Stream.of(first), rest).toArray(String[]::new);
  }
}
