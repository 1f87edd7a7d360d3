package io.agentworkbench.spring.internal.ai;

import io.agentworkbench.agent.Role;
import io.agentworkbench.internal.text.ModelFamilies;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;

/**
 * One request to a Spring AI model for each call. The engine runs the tools, so that each is
 * checked, approved and journalled.
 */
public final class SpringAiRuntime implements AgentRuntime {
  private final String name;
  private final ChatModel model;
  private final Failures failures;

  private SpringAiRuntime(String name, ChatModel model) {
    this.name = name;
    this.model = model;
    failures = new Failures(name);
  }

  public static AgentRuntime of(String name, Object model) {
    return new SpringAiRuntime(name, (ChatModel) model);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Set<Capability> capabilities() {
    return Set.of(Capability.READ_ONLY, Capability.IMAGES, Capability.TOOLS);
  }

  @Override
  public Optional<String> defaultModel() {
    return Options.defaults(model).map(ChatOptions::getModel);
  }

  @Override
  public Optional<String> family() {
    return defaultModel().flatMap(ModelFamilies::of);
  }

  @Override
  public boolean needsPrices() {
    return true;
  }

  @Override
  public Optional<String> refusal(Role role) {
    return Stream.concat(role.tools().stream(), role.onlyTools().stream().flatMap(List::stream))
        .findFirst()
        .map(tool -> "has no tools of its own, so it cannot give its agent " + tool);
  }

  @Override
  public AgentResult call(AgentRequest request, AgentContext context) throws InterruptedException {
    if (request.thinking().isPresent()) {
      context.activity("The model keeps the thinking level that it was built with.");
    }
    Answer answer = new Answer(failures);
    var messages = Messages.of(request, failures);
    try {
      if (!context.wantsText()
          || !stream(new Prompt(messages, Options.of(model, request, true)), answer, context)) {
        answer.add(model.call(new Prompt(messages, Options.of(model, request, false))));
      }
    } catch (RuntimeException e) {
      throw failures.sort(e, answer.usage(), answer.begun());
    }
    return answer.result(!request.hostTools().isEmpty());
  }

  /** False if the model cannot stream. */
  private boolean stream(Prompt prompt, Answer answer, AgentContext context) {
    try (Stream<ChatResponse> pieces = model.stream(prompt).toStream()) {
      pieces.map(answer::add).filter(text -> !text.isEmpty()).forEach(context::text);
    } catch (UnsupportedOperationException e) {
      if (answer.begun()) {
        throw e;
      }
      return false;
    }
    if (!answer.ended()) {
      throw new Failures.CutShort();
    }
    return true;
  }
}
