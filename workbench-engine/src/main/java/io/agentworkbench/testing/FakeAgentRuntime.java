package io.agentworkbench.testing;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/**
 * A runtime that plays a script, for testing workflows without a model.
 *
 * <pre>{@code
 * FakeAgentRuntime fake = new FakeAgentRuntime();
 * fake.onStep("plan").answer(new Plan(List.of()));
 * fake.onRole("implementer").writing("src/App.java", source).answer(new Change("done"));
 * fake.onStep("review").answer(rejection).answer(approval);
 * }</pre>
 *
 * <p>The first rule that matches a request answers it. A call that none matches stops the run with
 * a message that shows the request. Script it before the run; it then serves any number of threads.
 */
public final class FakeAgentRuntime implements AgentRuntime {
  private final String name;
  private final Set<Capability> capabilities;
  private final List<FakeRule> rules = new CopyOnWriteArrayList<>();
  private final Queue<AgentRequest> requests = new ConcurrentLinkedQueue<>();

  /** A runtime named "fake" that can do everything but invoke skills and take notes at work. */
  public FakeAgentRuntime() {
    this("fake");
  }

  /** Stands in for the runtime of this name. */
  public FakeAgentRuntime(String name) {
    this(name, EnumSet.complementOf(EnumSet.of(Capability.SKILLS, Capability.NOTES)));
  }

  /** The same with only these capabilities. */
  public FakeAgentRuntime(String name, Set<Capability> capabilities) {
    this.name = name;
    this.capabilities = Set.copyOf(capabilities);
  }

  /**
   * Answers a step, named by its id or {@linkplain io.agentworkbench.engine.ResumeOptions#from
   * path}. Its agent critics are left to {@code onRole("critic")}.
   */
  public FakeRule onStep(String step) {
    return on(request -> StepPaths.matches(request.step(), step) && !request.forCritic());
  }

  /** A rule for the calls made in this role. */
  public FakeRule onRole(String role) {
    return on(request -> request.role().filter(role::equals).isPresent());
  }

  /** Answers requests whose prompt, data included, holds this text. */
  public FakeRule onPrompt(String text) {
    return on(request -> request.prompt().contains(text));
  }

  /** Answers whatever no earlier rule does. */
  public FakeRule onAny() {
    return on(request -> true);
  }

  /** A rule for the requests that pass the test. */
  public FakeRule on(Predicate<AgentRequest> matches) {
    FakeRule rule = new FakeRule(matches);
    rules.add(rule);
    return rule;
  }

  /** Every request so far, in the order of arrival. */
  public List<AgentRequest> requests() {
    return List.copyOf(requests);
  }

  /** The requests of one step, its critics' included. */
  public List<AgentRequest> requests(String step) {
    return requests.stream().filter(request -> StepPaths.matches(request.step(), step)).toList();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Set<Capability> capabilities() {
    return capabilities;
  }

  @Override
  public Optional<String> refusal(Role role) {
    return Optional.empty();
  }

  @Override
  public boolean canInvoke(Skill skill, Path workspace) {
    return capabilities.contains(Capability.SKILLS);
  }

  @Override
  public AgentResult call(AgentRequest request, AgentContext context) throws InterruptedException {
    requests.add(request);
    for (FakeRule rule : rules) {
      if (rule.matches(request)) {
        return rule.play(request);
      }
    }
    // Fatal, so that a workflow which tolerates failures cannot hide a gap in the test's script.
    throw new AgentException(
        AgentException.Kind.FATAL,
        "The fake runtime has no answer for this request. Add one, for example with onStep(\""
            + StepPaths.display(StepPaths.plain(request.step()))
            + "\") or onRole(...).\nstep: "
            + request.step()
            + "\nrole: "
            + request.role().orElse("none")
            + "\nschema: "
            + request.schema().map(JsonNode::toString).orElse("none (text)")
            + "\nprompt:\n"
            + request.prompt());
  }
}
