package io.agentworkbench.agents;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agents.internal.Acp;
import io.agentworkbench.agents.internal.ClaudeCode;
import io.agentworkbench.agents.internal.Codex;
import io.agentworkbench.agents.internal.Environment;
import io.agentworkbench.agents.internal.Exec;
import io.agentworkbench.agents.internal.Herdr;
import io.agentworkbench.agents.internal.Pi;
import io.agentworkbench.agents.internal.Setup;
import io.agentworkbench.spi.AgentRuntime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Makes runtimes of coding-agent programs. Each call of a runtime starts its program in the
 * workspace, under the user's own log-in and with the permissions of the step's role.
 *
 * <p>The same runtimes are found by name, as "claude-code", "pi", "codex", "acp", "herdr" and
 * "exec", with settings that are named after the methods of {@link Builder}.
 *
 * <p>A program gets {@code PATH}, {@code HOME}, the user, shell and locale, {@code XDG_*}, proxies,
 * certificates, toolchain homes such as {@code JAVA_HOME}, and its own variables:
 *
 * <ul>
 *   <li>{@code claude-code}: {@code ANTHROPIC_*}, {@code CLAUDE_CONFIG_DIR}, {@code
 *       CLAUDE_CODE_OAUTH_TOKEN}, its switches and limits, and a cloud's credentials if {@code
 *       CLAUDE_CODE_USE_BEDROCK}, {@code _VERTEX} or {@code _FOUNDRY} is set
 *   <li>{@code pi}: {@code PI_*}, the keys of well-known model providers, such as {@code
 *       DEEPSEEK_API_KEY} and {@code OPENROUTER_API_KEY}, {@code ANTHROPIC_*}, {@code OPENAI_*},
 *       {@code AZURE_OPENAI_*}, {@code AWS_BEARER_TOKEN_BEDROCK}, {@code AWS_REGION}
 *   <li>{@code codex}: {@code OPENAI_*}, {@code CODEX_HOME}, {@code CODEX_API_KEY}, {@code
 *       CODEX_CA_CERTIFICATE}, and each {@code env_key} in its {@code config.toml}
 *   <li>{@code acp}: the same providers' keys, {@code ANTHROPIC_*}, {@code OPENAI_*}, {@code
 *       GEMINI_*}, {@code GOOGLE_*}
 *   <li>{@code herdr}: {@code HERDR_*}. The agent itself has the Herdr server's environment
 *   <li>{@code exec}: all, since only you know what your program reads
 * </ul>
 *
 * <p>Claude Code would not exit while a background command or a scheduled prompt is pending, so it
 * runs without background tasks and without the tools {@code ScheduleWakeup}, {@code CronCreate},
 * {@code Monitor} and {@code EnterWorktree}. If its agent must run a command for over ten minutes,
 * set {@code BASH_MAX_TIMEOUT_MS}.
 *
 * <p>A continued session is forked, so a retry or a sibling starts from the same point and sees
 * nothing of the other. ACP cannot fork: two steps that continue one call share its session.
 *
 * <p>A skill is invoked only if its {@code SKILL.md} has a {@code name} and a {@code description},
 * and the program would find that very skill; otherwise it is inlined. Claude Code and Pi invoke
 * one skill in a message, so the runtime adds the rules of any others to the prompt. If either
 * reports that it has not loaded the skill, the call fails.
 *
 * <p>Exit code 0 is never enough: a call succeeds only with the program's closing event. A message
 * of over 64 MB is refused.
 *
 * <p>Programs first retry by themselves, which keeps a long call's work. Claude Code is held to 4
 * retries unless you set {@code CLAUDE_CODE_MAX_RETRIES}, and it and Codex are stopped at the
 * second 401. Gemini CLI retries for about three minutes unless its {@code general.maxAttempts} is
 * lower. It also reports an unknown model as HTTP 500, which is recognised only by the provider's
 * wording.
 */
public final class CodingAgents {
  private CodingAgents() {}

  /** Claude Code, started as {@code claude}. */
  public static Builder claudeCode() {
    return new Builder("claude-code", ClaudeCode::new).program("claude");
  }

  /** Pi, started as {@code pi}. */
  public static Builder pi() {
    return new Builder("pi", Pi::new).program("pi");
  }

  /** Codex, started as {@code codex}. */
  public static Builder codex() {
    return new Builder("codex", Codex::new).program("codex");
  }

  /** An agent that speaks the Agent Client Protocol, such as {@code acp("gemini", "--acp")}. */
  public static Builder acp(String... program) {
    return new Builder("acp", Acp::new).program(program);
  }

  /** An agent of that kind, such as "pi", in a new Herdr workspace where a person can watch it. */
  public static Builder herdr(String kind) {
    return herdr(kind, Optional.empty());
  }

  /** The same in a split of a pane: one with an id such as "w1:p2", or the "current" one. */
  public static Builder herdr(String kind, String pane) {
    return herdr(kind, Optional.of(pane));
  }

  private static Builder herdr(String kind, Optional<String> pane) {
    return new Builder("herdr", setup -> new Herdr(setup, kind, pane)).program("herdr");
  }

  /** Any program that reads a request as one JSON object and prints its answer as another. */
  public static Builder exec(String... program) {
    return new Builder("exec", Exec::new).program(program);
  }

  /** Sets a runtime up. Not thread-safe; what it builds is, and does not see later changes. */
  public static final class Builder {
    private final Function<Setup, AgentRuntime> factory;
    private final Map<String, String> variables = new LinkedHashMap<>();
    private final List<String> inherited = new ArrayList<>();
    private final List<String> arguments = new ArrayList<>();
    private List<String> program = List.of();
    private Optional<String> model = Optional.empty();
    private Optional<String> family = Optional.empty();
    private boolean inheritDefaults = true;
    private boolean restrictsTools;
    private boolean callsTools;
    private String name;

    private Builder(String name, Function<Setup, AgentRuntime> factory) {
      this.name = name;
      this.factory = factory;
    }

    /** The name that routes select it by, for using two runtimes of one kind. */
    public Builder name(String name) {
      this.name = name;
      return this;
    }

    /**
     * The program and its first arguments. A bare name is looked up on the PATH that the program
     * will get, and a relative path is taken from this process's folder. No shell is involved.
     */
    public Builder program(String... program) {
      if (program.length == 0 || program[0].isBlank()) {
        throw new WorkbenchException(
            "The runtime '" + name + "' has no program: give its path as the setting 'program'.");
      }
      this.program = List.of(program);
      return this;
    }

    /** Adds options for the agent, which follow those of the runtime. */
    public Builder arguments(String... arguments) {
      this.arguments.addAll(List.of(arguments));
      return this;
    }

    /** The model for steps whose route names none. By default the program chooses. */
    public Builder model(String model) {
      this.model = Optional.of(model);
      return this;
    }

    /** The family of the default model, where neither its name nor the program tells it. */
    public Builder family(String family) {
      this.family = Optional.of(family);
      return this;
    }

    /** Sets a variable for the program, in place of any inherited value. */
    public Builder environment(String name, String value) {
      if (!name.matches("[^=\\x00]+") || value.indexOf(0) >= 0) {
        throw new WorkbenchException(
            "'%s' cannot be set: a variable needs a name without '=', and no NUL character."
                .formatted(name.replaceFirst("(?s)=.*", "=...")));
      }
      variables.put(name, value);
      return this;
    }

    /** Passes on further variables of this process. In a name, {@code *} stands for any text. */
    public Builder inherit(String... names) {
      inherited.addAll(List.of(names));
      return this;
    }

    /**
     * Whether to pass on the usual variables, as by default: paths, locale, proxies, toolchains and
     * the program's own log-in. Without them it gets only what is named to this builder.
     */
    public Builder inheritDefaults(boolean inheritDefaults) {
      this.inheritDefaults = inheritDefaults;
      return this;
    }

    /**
     * For {@code exec} alone: whether its program keeps to the {@code onlyTools} and {@code
     * deniedTools} that it reads. Otherwise roles that depend on it are refused.
     */
    public Builder restrictsTools(boolean restrictsTools) {
      this.restrictsTools = restrictsTools;
      return this;
    }

    /**
     * For {@code exec} alone: whether its program uses the {@code mcpServers} that it reads, each a
     * {@code command} with {@code args} and {@code env}, or a {@code url} with {@code headers}. The
     * one named {@code host} has the step's Java tools. Otherwise steps with tools are refused.
     */
    public Builder callsTools(boolean callsTools) {
      this.callsTools = callsTools;
      return this;
    }

    /** Starts nothing: a missing program is reported by the first call, or by {@code diagnose}. */
    public AgentRuntime build() {
      Environment environment = new Environment(variables, inherited, inheritDefaults);
      return factory.apply(
          new Setup(
              name, program, arguments, model, family, environment, restrictsTools, callsTools));
    }
  }
}
