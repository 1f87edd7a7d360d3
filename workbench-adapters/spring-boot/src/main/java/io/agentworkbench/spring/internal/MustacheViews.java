package io.agentworkbench.spring.internal;

import java.io.IOException;
import java.util.Map;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.ClassUtils;

/**
 * Our templates bring JMustache, which Boot 3 takes for a wish to have Mustache views. This turns
 * them off, unless the application has such views or settings for them.
 */
public final class MustacheViews
    implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  @Override
  public void initialize(ConfigurableApplicationContext context) {
    if (ClassUtils.isPresent(
            "io.agentworkbench.templates.internal.text.Texts", context.getClassLoader())
        && !wanted(context)) {
      context
          .getEnvironment()
          .getPropertySources()
          .addLast(
              new MapPropertySource(
                  "workbenchMustache",
                  Map.of(
                      "spring.mustache.enabled", false,
                      "spring.mustache.check-template-location", false)));
    }
  }

  private static boolean wanted(ConfigurableApplicationContext context) {
    try {
      return Binder.get(context.getEnvironment())
              .bind("spring.mustache", Bindable.mapOf(String.class, Object.class))
              .isBound()
          || context.getResources("classpath*:templates/**/*.mustache").length > 0;
    } catch (IOException cannotTell) {
      return true;
    }
  }
}
