package io.agentworkbench.spring;

import static io.agentworkbench.spring.Applications.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.SpendCap;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.spi.TextListener;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.model.Generation;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

class WiringTest {
  private static final String MEMORY = "workbench.store=memory";
  private static final Workflow<String, String> ASK =
      Workflow.define(
          "ask", String.class, String.class, (flow, text) -> flow.agent("ask").prompt("Say."));

  private static Consumer<GenericApplicationContext> twoModels(boolean primary) {
    return beans -> {
      beans.registerBean(
          "chain",
          ChatModel.class,
          () ->
              new ChatModel() {
                @Override
                public ChatResponse doChat(ChatRequest request) {
                  return ChatResponse.builder().aiMessage(AiMessage.from("LangChain4j")).build();
                }
              },
          definition -> definition.setPrimary(primary));
      beans.registerBean(
          "spring",
          org.springframework.ai.chat.model.ChatModel.class,
          () ->
              prompt ->
                  new org.springframework.ai.chat.model.ChatResponse(
                      List.of(new Generation(new AssistantMessage("Spring AI")))));
      beans.registerBean(TextListener.class, () -> text -> {});
    };
  }

  @Test
  void ofSeveralModelsOneMustBeChosen() {
    assertThatThrownBy(() -> start(twoModels(false), MEMORY))
        .hasStackTraceContaining("any of chain, spring. Name one in workbench.default-runtime");
    try (var context = start(twoModels(true), MEMORY)) {
      assertThat(context.getBean(Workbench.class).run(ASK, "").output()).isEqualTo("LangChain4j");
    }
  }

  @Test
  void propertiesReachTheEngineAndAModelNeedNotStreamOrCount() {
    try (var context =
        start(
            twoModels(true),
            MEMORY,
            "workbench.default-runtime=spring",
            "workbench.limits.timeout=2h",
            "workbench.runtimes.exec.program[0]=never-started",
            "workbench.runtimes.exec.program[1]=1",
            "workbench.runtimes.exec.callsTools=true")) {
      RunResult<String> run = context.getBean(Workbench.class).run(ASK, "");

      assertThat(run.output()).isEqualTo("Spring AI");
      assertThat(run.limits().timeout()).contains(Duration.ofHours(2));
      assertThat(run.spend().callsWithoutTokens()).isOne();
    }
  }

  @Test
  void anotherDatabaseOrSeveralStopTheStartUnlessAStoreIsNamed() {
    DataSource mysql =
        giving(DataSource.class, giving(Connection.class, giving(DatabaseMetaData.class, "MySQL")));
    Consumer<GenericApplicationContext> one =
        beans -> beans.getBeanFactory().registerSingleton("one", mysql);

    assertThatThrownBy(() -> start(one))
        .hasStackTraceContaining("DataSource is MySQL")
        .hasStackTraceContaining("workbench.store=journal");
    assertThatThrownBy(
            () ->
                start(one.andThen(beans -> beans.getBeanFactory().registerSingleton("two", mysql))))
        .hasStackTraceContaining("the application has 2. Mark one @Primary");
    try (var context = start(one, MEMORY)) {
      assertThat(context.getBean(Workbench.class).runIds()).isEmpty();
    }
  }

  @Test
  void aCapThatIsABeanStopsItsTenantAndNoOther() {
    FakeAgentRuntime fake = new FakeAgentRuntime();
    fake.onAny().answer("Said.").using(Usage.tokens(1, 1).withCost(BigDecimal.TWO));
    Consumer<GenericApplicationContext> capped =
        beans -> {
          beans.registerBean(FakeAgentRuntime.class, () -> fake);
          beans.registerBean(SpendCap.class, () -> SpendCap.usd("tenant", BigDecimal.ONE));
        };
    try (var context = start(capped, MEMORY)) {
      Workbench workbench = context.getBean(Workbench.class);

      assertThat(List.of("acme", "acme", "beta"))
          .map(tenant -> RunOptions.defaults().withLabel("tenant", tenant))
          .map(options -> workbench.run(ASK, "", options).status())
          .containsExactly(RunStatus.COMPLETED, RunStatus.FAILED, RunStatus.COMPLETED);
    }
  }

  @Test
  void healthIsDownWhileTheStoreFails() {
    Object store =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {RunStore.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "wakeTimes" -> throw new IllegalStateException("The disk is gone.");
                  default -> ReflectionUtils.invokeMethod(method, RunStores.inMemory(), arguments);
                });
    try (var context = start(beans -> beans.getBeanFactory().registerSingleton("store", store))) {
      Object health = context.getBean("workbenchHealthIndicator");

      assertThat(
              ReflectionUtils.invokeMethod(
                  ClassUtils.getMethod(health.getClass(), "health"), health))
          .asString()
          .contains("DOWN", "The disk is gone.");
    }
  }

  private static <T> T giving(Class<T> type, Object value) {
    return type.cast(
        Proxy.newProxyInstance(
            WiringTest.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> method.getName().equals("hashCode") ? 0 : value));
  }

  @Test
  void mustacheViewsThatTheApplicationWantsStayOn() {
    try (var context = start(beans -> {}, MEMORY, "spring.mustache.suffix=.html")) {
      assertThat(context.getEnvironment().getProperty("spring.mustache.enabled")).isNull();
    }
  }
}
