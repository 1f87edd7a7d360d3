package io.agentworkbench.spring;

import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.spring.internal.Assembly;
import io.agentworkbench.spring.internal.EngineLifecycle;
import io.agentworkbench.spring.internal.Stores;
import io.agentworkbench.spring.internal.json.Jackson2Module;
import io.agentworkbench.spring.internal.json.Jackson3Module;
import io.agentworkbench.spring.internal.observe.HealthRegistrar;
import io.agentworkbench.spring.internal.observe.RunMetrics;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/**
 * Makes a {@link Workbench} of the application's beans and {@link WorkbenchProperties}. If the
 * application has a {@link WorkbenchClient} of its own, it adds only the JSON modules.
 */
@AutoConfiguration
@EnableConfigurationProperties(WorkbenchProperties.class)
public final class WorkbenchAutoConfiguration {
  WorkbenchAutoConfiguration() {}

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnMissingBean(WorkbenchClient.class)
  @Import(HealthRegistrar.class)
  static class Engine {
    @Bean
    @ConditionalOnMissingBean
    @DependsOnDatabaseInitialization
    RunStore workbenchStore(WorkbenchProperties properties, ConfigurableListableBeanFactory beans) {
      return Stores.of(properties, beans);
    }

    @Bean
    Workbench workbench(
        RunStore store, WorkbenchProperties properties, ConfigurableListableBeanFactory beans) {
      WorkbenchBuilder builder = Workbench.builder().store(store).wakeAfterRecover();
      new Assembly(beans, properties).configure(builder);
      return builder.build();
    }

    @Bean
    EngineLifecycle workbenchLifecycle(
        Workbench workbench, WorkbenchProperties properties, ApplicationContext context) {
      return new EngineLifecycle(workbench, properties.shutdownGrace(), context);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterRegistry.class)
  static class Metrics {
    @Bean
    WorkbenchCustomizer workbenchMetrics(
        ObjectProvider<MeterRegistry> registry, ConfigurableListableBeanFactory beans) {
      return builder -> builder.listener(new RunMetrics(registry, Assembly.workflows(beans)));
    }
  }

  @Bean
  Jackson2Module workbenchJackson2Module() {
    return new Jackson2Module();
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "tools.jackson.databind.JacksonModule")
  static class Jackson3 {
    @Bean
    Jackson3Module workbenchJackson3Module() {
      return new Jackson3Module();
    }
  }
}
