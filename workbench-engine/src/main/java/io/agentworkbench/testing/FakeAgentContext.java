package io.agentworkbench.testing;

import io.agentworkbench.agent.Usage;
import io.agentworkbench.engine.internal.process.ProcessGroup;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.ToolRequest;
import io.agentworkbench.spi.ToolResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/**
 * Stands in for the engine in a test of one {@link AgentRuntime}. It records what the runtime
 * reports, and closing it ends the processes that the runtime launched. Thread-safe.
 */
public final class FakeAgentContext implements AgentContext, AutoCloseable {
  private final String key = UUID.randomUUID().toString();
  private final List<String> activity = new CopyOnWriteArrayList<>();
  private final Queue<String> stderr = new ConcurrentLinkedQueue<>();
  private final List<String> questions = new CopyOnWriteArrayList<>();
  private final Queue<String> replies = new ConcurrentLinkedQueue<>();
  private final Queue<String> notes = new ConcurrentLinkedQueue<>();
  private final List<String> seenNotes = new CopyOnWriteArrayList<>();
  private final ProcessGroup processes;
  private final List<String> text = new CopyOnWriteArrayList<>();
  private final Map<String, String> labels = new ConcurrentHashMap<>();
  private volatile boolean wantsText;
  private volatile Optional<String> session = Optional.empty();
  private volatile Usage usage = Usage.unknown();

  private volatile Function<ToolRequest, ToolResult> tools =
      request -> new ToolResult(request, "There is no such tool.", true);

  /**
   * Creates the context of one call.
   *
   * @param folder a temporary folder, outside the workspace, for notes on running processes
   * @param replies what a person replies to each question, in order
   */
  public FakeAgentContext(Path folder, String... replies) {
    this.processes = new ProcessGroup(key, () -> folder);
    this.replies.addAll(List.of(replies));
  }

  /** A request for this call, to which a test may add. */
  public AgentRequest.Builder request(String prompt, Path workspace) {
    return AgentRequest.builder()
        .prompt(prompt)
        .step(step())
        .workspace(workspace)
        .idempotencyKey(key);
  }

  /** Gives the run a label. */
  public FakeAgentContext label(String name, String value) {
    labels.put(name, value);
    return this;
  }

  /** Asks the runtime to stream its answer. */
  public FakeAgentContext streaming() {
    wantsText = true;
    return this;
  }

  /** The pieces of text so far. */
  public List<String> reportedText() {
    return List.copyOf(text);
  }

  /** Has this function answer the calls of Java tools that the runtime passes on. */
  public FakeAgentContext servingTools(Function<ToolRequest, ToolResult> tools) {
    this.tools = tools;
    return this;
  }

  /** The lines of progress so far. */
  public List<String> reportedActivity() {
    return List.copyOf(activity);
  }

  /** The diagnostic output so far. */
  public String reportedStderr() {
    return String.join("", stderr);
  }

  /** The questions that were put to a person. */
  public List<String> questions() {
    return List.copyOf(questions);
  }

  /** Has {@link #nextNote} give this text, as when a person steers the run. */
  public void steer(String text) {
    notes.add(text);
  }

  /** The notes that the runtime has confirmed. */
  public List<String> seenNotes() {
    return List.copyOf(seenNotes);
  }

  /** The session in which the work could go on after an interruption. */
  public Optional<String> reportedSession() {
    return session;
  }

  /** What would be counted after an interruption. */
  public Usage reportedUsage() {
    return usage;
  }

  @Override
  public Optional<String> nextNote() {
    return Optional.ofNullable(notes.poll());
  }

  @Override
  public void noteSeen(String text) {
    seenNotes.add(text);
  }

  @Override
  public void reached(Optional<String> session, Usage usage) {
    this.session = session;
    this.usage = usage;
  }

  @Override
  public String runId() {
    return "run";
  }

  @Override
  public Map<String, String> labels() {
    return Map.copyOf(labels);
  }

  @Override
  public boolean wantsText() {
    return wantsText;
  }

  @Override
  public void text(String piece) {
    text.add(piece);
  }

  @Override
  public String step() {
    return "step";
  }

  @Override
  public String idempotencyKey() {
    return key;
  }

  @Override
  public void activity(String text) {
    activity.add(text);
  }

  @Override
  public void stderr(String text) {
    stderr.add(text);
  }

  @Override
  public Process launch(ProcessBuilder process) throws IOException {
    return processes.launch(process);
  }

  @Override
  public String ask(String question) {
    questions.add(question);
    String reply = replies.poll();
    if (reply == null) {
      throw new AssertionError("The test has no reply to this question: " + question);
    }
    return reply;
  }

  @Override
  public ToolResult callTool(ToolRequest request) {
    return tools.apply(request);
  }

  /** Does nothing, as its processes are not confined. */
  @Override
  public void expose(Path folder) {}

  @Override
  public void close() {
    processes.close();
  }
}
