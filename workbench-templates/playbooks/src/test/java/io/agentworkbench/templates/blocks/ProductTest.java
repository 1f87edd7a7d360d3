package io.agentworkbench.templates.blocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Shape;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.templates.config.ProjectConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProductTest {
  @TempDir Path root;

  private Optional<Product> read(String yaml) throws IOException {
    Files.createDirectories(root.resolve(ProjectConfig.PATH).getParent());
    Files.writeString(root.resolve(ProjectConfig.PATH), yaml);
    return Product.ofProject(root);
  }

  @Test
  void theDocumentedSettingsAreRead() throws IOException {
    String page =
        Files.readString(Path.of(System.getProperty("workbench.root"), "docs/acceptance.md"));

    assertThat(
            read(page.replaceFirst("(?s).*?```yaml\n(.*?)```.*", "$1"))
                .orElseThrow()
                .recipe()
                .describe())
        .contains("--port $PORT", "https://cdn.example.com");
    assertThat(read("checks: [make]")).isEmpty();
  }

  @Test
  void aWrongSettingIsNamed() {
    assertThatThrownBy(() -> read("acceptance: {server: a, program: b}"))
        .hasMessageContaining(":1: Give either");
    for (String origin : List.of("*", "file:///", "http://a;*", "https://a.example/path")) {
      assertThatThrownBy(() -> read("acceptance: {server: a, allow: ['" + origin + "']}"))
          .hasMessageContaining("is not an origin");
    }
  }

  @Test
  void aChecklistByHandNeedsOnlyIdsThatDifferAndExpectations() throws IOException {
    String item = "{\"id\": \"1\", \"expected\": \"It works.\"}";
    Shape<Checklist> shape = Shape.of(Checklist.class);

    assertThat(shape.fromJson(Json.read("{\"items\": [" + item + "]}")))
        .isEqualTo(Checklist.of("It works."));
    assertThatThrownBy(() -> shape.fromJson(Json.read("{\"items\": [" + item + "," + item + "]}")))
        .hasMessageContaining("same id");
    assertThat(new AcceptanceReport(List.of(), "", "").judgement().passed()).isFalse();
  }
}
