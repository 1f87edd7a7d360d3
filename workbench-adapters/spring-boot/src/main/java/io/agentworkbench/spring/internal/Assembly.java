package io.agentworkbench.spring.internal;

import io.agentworkbench.Action;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Price;
import io.agentworkbench.agent.Role;
import io.agentworkbench.engine.SpendCap;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.SandboxSettings;
import io.agentworkbench.spi.ActionRunner;
import io.agentworkbench.spi.ArtifactStore;
import io.agentworkbench.spi.CommandRunner;
import io.agentworkbench.spi.ContextCarrier;
import io.agentworkbench.spi.Launcher;
import io.agentworkbench.spi.QuestionHandler;
import io.agentworkbench.spi.RunClock;
import io.agentworkbench.spi.RunListener;
import io.agentworkbench.spi.ToolPolicy;
import io.agentworkbench.spring.WorkbenchCustomizer;
import io.agentworkbench.spring.WorkbenchProperties;
import java.util.List;
import java.util.Optional;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Hands the application's beans and properties to a builder. */
public record Assembly(ConfigurableListableBeanFactory beans, WorkbenchProperties properties) {
  public static List<Workflow<?, ?>> workflows(ConfigurableListableBeanFactory beans) {
    return beans
        .getBeanProvider(Workflow.class)
        .orderedStream()
        .<Workflow<?, ?>>map(workflow -> workflow)
        .toList();
  }

  public void configure(WorkbenchBuilder builder) {
    workflows(beans).forEach(builder::register);
    new Runtimes(beans, properties).addTo(builder);
    beans.getBeanProvider(Action.class).orderedStream().forEach(builder::tool);
    beans.getBeanProvider(Role.class).orderedStream().forEach(builder::role);
    beans.getBeanProvider(RunListener.class).orderedStream().forEach(builder::listener);
    beans.getBeanProvider(ContextCarrier.class).orderedStream().forEach(builder::context);
    beans.getBeanProvider(SpendCap.class).orderedStream().forEach(builder::spendCap);
    beans.getBeanProvider(SandboxSettings.class).ifAvailable(builder::sandbox);
    beans.getBeanProvider(Launcher.class).ifAvailable(builder::launcher);
    beans.getBeanProvider(CommandRunner.class).ifAvailable(builder::commands);
    beans.getBeanProvider(ActionRunner.class).ifAvailable(builder::actions);
    beans.getBeanProvider(ToolPolicy.class).ifAvailable(builder::toolPolicy);
    beans.getBeanProvider(QuestionHandler.class).ifAvailable(builder::questions);
    beans.getBeanProvider(ArtifactStore.class).ifAvailable(builder::artifacts);
    beans.getBeanProvider(RunClock.class).ifAvailable(builder::clock);

    builder.concurrency(properties.concurrency()).limits(limits(properties.limits()));
    Optional.ofNullable(properties.workspace()).ifPresent(builder::workspace);
    properties
        .prices()
        .forEach((model, usd) -> builder.price(model, Price.perMillion(usd.input(), usd.output())));

    beans
        .getBeanProvider(WorkbenchCustomizer.class)
        .orderedStream()
        .forEach(customizer -> customizer.customize(builder));
  }

  private static Limits limits(WorkbenchProperties.RunLimits given) {
    Limits.Builder limits = Limits.builder();
    Optional.ofNullable(given.maxAgentCalls()).ifPresent(limits::maxAgentCalls);
    Optional.ofNullable(given.maxTokens()).ifPresent(limits::maxTokens);
    Optional.ofNullable(given.maxCostUsd()).ifPresent(limits::maxCostUsd);
    Optional.ofNullable(given.timeout()).ifPresent(limits::timeout);
    Optional.ofNullable(given.maxWait()).ifPresent(limits::maxWait);
    return limits.build();
  }
}
