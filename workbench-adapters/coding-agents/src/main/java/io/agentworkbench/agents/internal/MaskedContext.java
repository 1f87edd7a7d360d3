package io.agentworkbench.agents.internal;

import io.agentworkbench.agent.Usage;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.ToolRequest;
import io.agentworkbench.spi.ToolResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A call's context that keeps the program's keys out of everything that is recorded. */
final class MaskedContext implements AgentContext {

  private final AgentContext context;
  private final UnaryOperator<String> mask;

  MaskedContext(AgentContext context, UnaryOperator<String> mask) {
    this.context = context;
    this.mask = mask;
  }

  @Override
  public String runId() {
    return context.runId();
  }

  @Override
  public String step() {
    return context.step();
  }

  @Override
  public String idempotencyKey() {
    return context.idempotencyKey();
  }

  @Override
  public void activity(String text) {
    context.activity(mask.apply(text));
  }

  @Override
  public void stderr(String text) {
    context.stderr(mask.apply(text));
  }

  @Override
  public Process launch(ProcessBuilder process) throws IOException {
    return context.launch(process);
  }

  @Override
  public ToolResult callTool(ToolRequest request) throws InterruptedException {
    return context.callTool(request);
  }

  @Override
  public void expose(Path folder) {
    context.expose(folder);
  }

  @Override
  public String ask(String question) throws InterruptedException {
    return context.ask(mask.apply(question));
  }

  @Override
  public Map<String, String> labels() {
    return context.labels();
  }

  /** Programs give their answers whole, and those are masked with the result. */
  @Override
  public boolean wantsText() {
    return false;
  }

  @Override
  public void text(String piece) {
    context.text(mask.apply(piece));
  }

  @Override
  public Optional<String> nextNote() {
    return context.nextNote();
  }

  @Override
  public void noteSeen(String text) {
    context.noteSeen(text);
  }

  @Override
  public void reached(Optional<String> session, Usage usage) {
    context.reached(session, usage);
  }
}
