package io.agentworkbench.templates.definitions.internal.yaml;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.agentworkbench.Shape;
import io.agentworkbench.templates.definitions.YamlWorkflows;
import io.agentworkbench.templates.internal.yaml.Yaml;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class LanguageTest {
  private static final Path ROOT = Path.of(System.getProperty("workbench.root"));
  private static final JsonNode SCHEMA = Yaml.parse(YamlWorkflows.schema(), "schema").json();

  @Test
  void theSchemaAndTheManualListTheKeysOfEachKind() {
    JsonNode step = SCHEMA.at("/$defs/step");
    List<String> manual = Yaml.text(ROOT.resolve("docs/yaml.md")).lines().toList();
    assertThat(SCHEMA.path("properties").fieldNames())
        .toIterable()
        .containsExactlyElementsOf(WorkflowFile.KEYS);
    for (StepKeyword kind : StepKeyword.values()) {
      assertThat(step.at("/dependentSchemas/" + kind.key() + "/propertyNames/enum"))
          .extracting(JsonNode::asText)
          .isEqualTo(kind.keys());
      assertThat(kind.keys()).allMatch(step.path("properties")::has);
      String options =
          kind.keys().stream().skip(3).map(key -> "`" + key + "`").collect(joining(", "));
      assertThat(manual)
          .anyMatch(
              row ->
                  row.startsWith("| `" + kind.key() + ":")
                      && row.contains(("| " + options + " |").replace("  ", " ")));
    }
  }

  @Test
  void theSchemaAcceptsTheExamplesAndFlagsMistakes() {
    Schema schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12).getSchema(SCHEMA);
    List<String> examples =
        Stream.of("yaml.md", "plugins.md")
            .flatMap(
                page ->
                    Pattern.compile("(?s)```yaml\n(.*?)```")
                        .matcher(Yaml.text(ROOT.resolve("docs").resolve(page)))
                        .results())
            .map(block -> block.group(1))
            .filter(yaml -> yaml.contains("\nsteps:"))
            .toList();
    assertThat(examples)
        .hasSize(3)
        .allSatisfy(yaml -> assertThat(schema.validate(Yaml.parse(yaml, "f").json())).isEmpty());
    assertThat(
            List.of(
                "{agent: x, readonly: true}",
                "{agent: x, notify: y}",
                "{id: x}",
                "{loop: [agent: x]}",
                "{ask: x, output: text}"))
        .allSatisfy(
            step ->
                assertThat(
                        schema.validate(Yaml.parse("{name: w, steps: [" + step + "]}", "f").json()))
                    .isNotEmpty());
  }

  @Provide
  Arbitrary<String> awkwardTexts() {
    return Arbitraries.of(
            "no",
            "null",
            "~",
            "true",
            "1",
            ".5",
            "0x1F",
            "1e3",
            "2024-01-02",
            "<<",
            "=",
            ": ",
            " #",
            "- ",
            "*a",
            "&a",
            "!t",
            "|",
            "---",
            "\n",
            "\r",
            "\t",
            " ",
            "\"",
            "'",
            "\\",
            "\u001b",
            "\u0085",
            "\u2028",
            "\uFEFF",
            "简报",
            "😀",
            "${x}",
            "{",
            "[")
        .list()
        .ofMaxSize(5)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "6", tries = 400)
  void theYamlOfAPlanSaysWhatItsJsonSaid(@ForAll("awkwardTexts") String text) {
    JsonNode draft =
        Shape.toJson(
            Map.of(
                "steps",
                List.of(Map.of("agent", text, "with", Map.of(text, List.of(text, 1, true))))));
    assertThat(Yaml.parse(PlanLanguage.yaml(draft), "plan").json()).isEqualTo(draft);
  }
}
