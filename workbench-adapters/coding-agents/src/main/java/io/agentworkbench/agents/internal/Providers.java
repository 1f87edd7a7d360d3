package io.agentworkbench.agents.internal;

import io.agentworkbench.agents.CodingAgents;
import io.agentworkbench.spi.AgentRuntime;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Makes the runtimes from settings, by name. */
public final class Providers {
  private static final List<String> COMMON =
      List.of(
          "program",
          "arguments",
          "model",
          "family",
          "name",
          "environment",
          "inherit",
          "inheritDefaults");

  private Providers() {}

  public static final class ForClaudeCode extends Base {
    public ForClaudeCode() {
      super("claude-code", settings -> CodingAgents.claudeCode());
    }
  }

  public static final class ForPi extends Base {
    public ForPi() {
      super("pi", settings -> CodingAgents.pi());
    }
  }

  public static final class ForCodex extends Base {
    public ForCodex() {
      super("codex", settings -> CodingAgents.codex());
    }
  }

  public static final class ForAcp extends Base {
    public ForAcp() {
      super("acp", settings -> CodingAgents.acp(settings.list("program")));
    }
  }

  public static final class ForExec extends Base {
    public ForExec() {
      super(
          "exec",
          settings ->
              CodingAgents.exec(settings.list("program"))
                  .restrictsTools(settings.flag("restrictsTools", false))
                  .callsTools(settings.flag("callsTools", false)),
          "restrictsTools",
          "callsTools");
    }
  }

  public static final class ForHerdr extends Base {
    public ForHerdr() {
      super("herdr", ForHerdr::builder, "kind", "pane");
    }

    private static CodingAgents.Builder builder(Settings settings) {
      String kind =
          settings.text("kind").orElseThrow(() -> settings.wrong("kind", "an agent such as pi"));
      return settings
          .text("pane")
          .map(pane -> CodingAgents.herdr(kind, pane))
          .orElseGet(() -> CodingAgents.herdr(kind));
    }
  }

  abstract static class Base implements AgentRuntime.Provider {
    private final String name;
    private final Function<Settings, CodingAgents.Builder> start;
    private final List<String> known;

    Base(String name, Function<Settings, CodingAgents.Builder> start, String... own) {
      this.name = name;
      this.start = start;
      this.known = Stream.concat(Stream.of(own), COMMON.stream()).toList();
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public AgentRuntime create(Map<String, ?> values) {
      Settings settings = new Settings(name, values, known);
      CodingAgents.Builder builder = start.apply(settings);
      if (values.get("program") != null) {
        builder.program(settings.list("program"));
      }
      settings.text("name").ifPresent(builder::name);
      settings.text("model").ifPresent(builder::model);
      settings.text("family").ifPresent(builder::family);
      settings.map("environment").forEach(builder::environment);
      return builder
          .arguments(settings.list("arguments"))
          .inherit(settings.list("inherit"))
          .inheritDefaults(settings.flag("inheritDefaults", true))
          .build();
    }
  }
}
