package io.agentworkbench.templates.definitions.internal.yaml;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.Judgement;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.templates.internal.yaml.Spelling;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;

/** A workflow that a model has drafted, and the narrower language that it is held to. */
public final class PlanLanguage implements WorkflowResources {
  private static final String FILE = "plan.yaml";

  private final Set<String> tools;
  private final int maxRetries;

  /** Plans that may use these tools and no others. */
  public PlanLanguage(Set<String> tools, int maxRetries) {
    this.maxRetries = maxRetries;
    this.tools = Set.copyOf(tools);
  }

  /** The draft as YAML. That text is what is checked, shown, saved and run. */
  public static String yaml(JsonNode draft) {
    DumperOptions options = new DumperOptions();

    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    options.setSplitLines(false);
    options.setIndicatorIndent(2);
    options.setIndentWithIndicator(true);
    Representer representer =
        new Representer(options) {
          // These end a line for YAML and not for a reader, so they are written as escapes.
          @Override
          protected Node representScalar(
              Tag tag, String value, DumperOptions.@Nullable ScalarStyle style) {
            boolean hidden = value.chars().anyMatch(c -> c == 0x85 || c == 0x2028 || c == 0x2029);
            return super.representScalar(
                tag, value, hidden ? DumperOptions.ScalarStyle.DOUBLE_QUOTED : style);
          }
        };

    return new org.yaml.snakeyaml.Yaml(representer, options).dump(Json.plain(draft));
  }

  /**
   * The workflow of a plan's text.
   *
   * @throws WorkbenchException if it is not a valid plan
   */
  public Workflow<JsonNode, JsonNode> compile(String yaml) {
    YamlNode root = Yaml.parse(yaml, FILE);
    if (!root.get("inputs").entries().isEmpty()) {
      root.get("inputs")
          .problem("a plan has no inputs. Write the values into its steps, or ask for them.");
    }
    if (root.has("limits")) {
      root.get("limits").problem("a plan cannot set limits: they are the host's.");
    }
    return WorkflowFile.compile(root, this);
  }

  /** Passes a valid draft. Problems quote their line, since the model has not seen the YAML. */
  public Judgement judge(JsonNode draft) {
    String yaml = yaml(draft);
    try {
      compile(yaml);
      return Judgement.pass("");
    } catch (DefinitionException e) {
      List<String> lines = yaml.lines().toList();
      return Judgement.fail(
          e.problems().stream()
              .map(problem -> "- " + quote(problem.source(), lines) + problem.message())
              .collect(joining("\n", "The plan is not valid:\n", "")));
    } catch (WorkbenchException e) {
      return Judgement.fail("The plan is not valid: " + e.getMessage());
    }
  }

  private static String quote(String source, List<String> lines) {
    int line =
        source.startsWith(FILE + ":") ? Integer.parseInt(source.substring(FILE.length() + 1)) : 0;
    return line < 1 || line > lines.size()
        ? ""
        : "at " + Spelling.quote(lines.get(line - 1)) + ": ";
  }

  @Override
  public Optional<String> refusal(String kind) {
    return Set.of("command", "script", "call").contains(kind)
        ? Optional.of("a plan cannot contain a " + kind + ". Use an agent or a tool.")
        : Optional.empty();
  }

  @Override
  public Optional<String> toolRefusal(String tool) {
    return tools.contains(tool)
        ? Optional.empty()
        : Optional.of("a plan cannot use the tool '" + tool + "'. " + Spelling.hint(tool, tools));
  }

  @Override
  public int maxRetries() {
    return maxRetries;
  }

  @Override
  public Workflow<?, ?> workflow(String name) {
    throw new WorkbenchException(refusal("call").orElseThrow());
  }

  @Override
  public Path script(String path) {
    throw new WorkbenchException(refusal("script").orElseThrow());
  }

  @Override
  public boolean scriptsAllowed() {
    return false;
  }

  @Override
  public Role role(String name) {
    return Role.named(name).build();
  }

  @Override
  public Skill skill(String name) {
    throw new WorkbenchException(
        "a plan has no skills. Say in the prompt how the agent is to work.");
  }
}
