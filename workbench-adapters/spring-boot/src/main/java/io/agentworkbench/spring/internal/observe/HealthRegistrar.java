package io.agentworkbench.spring.internal.observe;

import io.agentworkbench.spi.RunStore;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;

/**
 * Adds the health indicator "workbench". Boot 3 and 4 have the same types in different packages,
 * and no class path holds both, so it is a proxy of whichever is there.
 */
public final class HealthRegistrar implements ImportBeanDefinitionRegistrar {
  private static final String NAME = "workbenchHealthIndicator";

  private final BeanFactory beans;
  private final Environment environment;
  private final ClassLoader loader;

  HealthRegistrar(BeanFactory beans, Environment environment, ClassLoader loader) {
    this.beans = beans;
    this.environment = environment;
    this.loader = loader;
  }

  @Override
  public void registerBeanDefinitions(AnnotationMetadata source, BeanDefinitionRegistry registry) {
    boolean all =
        environment.getProperty("management.health.defaults.enabled", Boolean.class, true);
    if (environment.getProperty("management.health.workbench.enabled", Boolean.class, all)
        && !registry.containsBeanDefinition(NAME)) {
      Stream.of("health.contributor", "actuate.health")
          .map(place -> "org.springframework.boot." + place + ".HealthIndicator")
          .filter(type -> ClassUtils.isPresent(type, loader))
          .findFirst()
          .ifPresent(
              type ->
                  registry.registerBeanDefinition(
                      NAME, definition(ClassUtils.resolveClassName(type, loader))));
    }
  }

  private <T> RootBeanDefinition definition(Class<T> type) {
    return new RootBeanDefinition(
        type, () -> type.cast(Proxy.newProxyInstance(loader, new Class<?>[] {type}, this::invoke)));
  }

  @SuppressWarnings("ReferenceEquality") // A proxy's equals comes here.
  private @Nullable Object invoke(Object proxy, Method method, Object[] arguments)
      throws Throwable {
    if (method.isDefault()) {
      return InvocationHandler.invokeDefault(proxy, method, arguments);
    }
    return switch (method.getName()) {
      case "equals" -> proxy == arguments[0];
      case "hashCode" -> System.identityHashCode(proxy);
      case "toString" -> NAME;
      default -> health(method.getReturnType());
    };
  }

  private Object health(Class<?> health) throws ReflectiveOperationException {
    Object builder;
    try {
      boolean running = beans.getBean("workbenchLifecycle", SmartLifecycle.class).isRunning();
      beans.getBean(RunStore.class).wakeTimes(Instant.EPOCH);
      builder = health.getMethod(running ? "up" : "outOfService").invoke(null);
    } catch (RuntimeException unreachable) {
      builder = health.getMethod("down").invoke(null);
      builder.getClass().getMethod("withException", Throwable.class).invoke(builder, unreachable);
    }
    return builder.getClass().getMethod("build").invoke(builder);
  }
}
