package io.agentworkbench.testing.internal;

import io.agentworkbench.CommandResult;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.Wait;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Consumer;

/** All that a test has said about its runs. */
public final class ScenarioSettings<I, O> {
  public final Workflow<I, O> workflow;
  public final Outline outline;
  public final FakeRules<AgentRequest, AgentResult> agents = new FakeRules<>();
  public final FakeRules<Invocation, CommandResult> commands = new FakeRules<>();
  public final FakeRules<TaskCall, Callable<Object>> tasks = new FakeRules<>();
  public final FakeRules<Question, Reply> people = new FakeRules<>();
  public final FakeRules<Wait, Object> senders = new FakeRules<>();
  public final Set<String> runtimes = new LinkedHashSet<>();
  public final List<Consumer<WorkbenchBuilder>> engine = new ArrayList<>();
  public final List<Consumer<RunOutcome<O>>> observers = new ArrayList<>();
  public final Map<String, Collection<?>> effects = new TreeMap<>();
  public Optional<Path> workspace = Optional.empty();

  public RunOptions options = RunOptions.defaults();
  final I input;
  final Optional<Replay> replay;

  public ScenarioSettings(Workflow<I, O> workflow, I input, Optional<Replay> replay) {
    this.workflow = workflow;
    this.input = input;
    this.replay = replay;
    outline = new Outline(workflow);
  }
}
