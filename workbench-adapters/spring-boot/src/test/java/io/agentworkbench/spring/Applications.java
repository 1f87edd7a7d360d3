package io.agentworkbench.spring;

import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** Starts applications that have the starter and the given beans, and nothing else. */
final class Applications {
  static final Map<String, Object> QUIET =
      Map.of("spring.main.banner-mode", "off", "logging.level.root", "off");

  @ImportAutoConfiguration(WorkbenchAutoConfiguration.class)
  static class Bare {}

  private Applications() {}

  static ConfigurableApplicationContext start(
      Consumer<GenericApplicationContext> beans, String... properties) {
    return new SpringApplicationBuilder(Bare.class)
        .web(WebApplicationType.NONE)
        .registerShutdownHook(false)
        .initializers(context -> beans.accept((GenericApplicationContext) context))
        .properties(QUIET)
        .run(Stream.of(properties).map("--"::concat).toArray(String[]::new));
  }
}
