package io.agentworkbench.templates.internal.yaml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.WorkbenchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class YamlTest {
  @TempDir Path folder;

  private static void refused(String text, String start, String remedy) {
    assertThatThrownBy(() -> Yaml.parse(text, "f.yaml"))
        .isInstanceOf(WorkbenchException.class)
        .hasMessageStartingWith(start)
        .hasMessageContaining(remedy);
  }

  @Test
  void nodesKnowTheirLinesAlsoInFrontMatter() {
    YamlNode root = Yaml.parse("a: 1\n\nb:\n  - x\n  - y: 2\n", "f.md", 1);
    assertThat(root.get("b").where()).isEqualTo("f.md:4");
    assertThat(root.get("b").items()).extracting(YamlNode::line).containsExactly(5, 6);
  }

  @Test
  void scalarsStayAsWritten() {
    YamlNode root = Yaml.parse("a: 1.10\nb: no\nc: 007\nd: '1'\ne: true\nf:\ng: ''\nh: 12:30", "f");
    assertThat(root.get("a").text()).contains("1.10");
    assertThat(root.get("b").bool()).contains(false);
    assertThat(root.json().toString())
        .isEqualTo(
            """
            {"a":1.10,"b":"no","c":"007","d":"1","e":true,"f":null,"g":"","h":"12:30"}\
            """);
  }

  @Test
  void byteOrderMarksAndLineEndingsChangeNothing() throws IOException {
    String text = "名字: 简报\nb: |\n  one\n  two\nc: " + "x😀".repeat(2000) + "\n---\n";
    JsonNode clean = Yaml.parse(text, "f").json();
    Path file = folder.resolve("f.yaml");
    Files.writeString(file, "\uFEFF" + text.replace("\n", "\r\n"));
    assertThat(Yaml.read(file).json()).isEqualTo(clean);
    Files.writeString(file, text, UTF_16);
    assertThat(Yaml.read(file).json()).isEqualTo(clean);
    Files.writeString(file, "a: café\n", ISO_8859_1);
    assertThatThrownBy(() -> Yaml.read(file)).hasMessageContaining("Save the file as UTF-8");
  }

  @Test
  void whatIsNotOnePlainTreeIsRefusedWithLineAndRemedy() {
    refused("a: 1\nb: 2\na: 3\n", "f.yaml:3: duplicate key 'a'", "line 1");
    refused("a:\n\tb: 2\n", "f.yaml:2: a tab", "Use spaces");
    refused("a: &x 1\nb: *x\n", "f.yaml:2: *x is an alias", "Write the value out");
    refused("a: 1\nb: !important thing\n", "f.yaml:2:", "Quote it");
    refused("a: 1\n---\nb: 2\n", "f.yaml:3: a second document", "remove");
    refused("a: 1\nb: use when: asked\n", "f.yaml:2:", "Quote a value");
    refused("a: 1\nb: \"open\nc: 2\n", "f.yaml:2:", "Close the quote");
    refused("a: 1\nb：2\nc: 3\n", "f.yaml:2:", "ASCII colon");
    refused("a:\u00a01\nb: 2\n", "f.yaml:1:", "no-break space");
    refused("```yaml\na: 1\n```\n", "f.yaml:1:", "code fence");
    refused("a: 1\nb: [x, ${y}]\n", "f.yaml:2:", "in quotes");
    refused("a: 1\nb: {{y}}\n", "f.yaml:2:", "Quote a value");
    refused("a: 1\nb: \u0007\n", "f.yaml:2:", "U+0007");
  }

  @Test
  void sizeAndDepthAreLimited() {
    assertThat(Yaml.parse("[".repeat(64) + "]".repeat(64), "f").isList()).isTrue();
    refused("[".repeat(65) + "]".repeat(65), "f.yaml:1:", "64 levels");
    refused("[".repeat(500_000), "f.yaml:1:", "64 levels");
    String full = "a: 1234\n#\n" + "# padding\n".repeat(99_999);
    assertThat(Yaml.parse(full, "f").get("a").text()).contains("1234");
    refused(full + "#", "f.yaml:", "1,000,000 bytes");
  }

  @Test
  void accessorsCollectEveryProblemInOrderOfLine() {
    YamlNode root = Yaml.parse("promt: x\ncount: many\ntime: 5m\nlist: [a]\n", "f");
    assertThat(root.get("list").text()).isEmpty();
    assertThat(root.get("count").integer(1, 3)).isEmpty();
    assertThat(root.get("time").duration()).contains(Duration.ofMinutes(5));
    root.allowKeys("prompt", "count", "time", "list").require("prompt");
    assertThatThrownBy(root::throwIfProblems)
        .hasMessageStartingWith(
            """
            f:1: unknown key 'promt'. Did you mean 'prompt'?
            f:1: 'prompt' is missing. Add it.
            f:2: 'count' must be a whole number from 1 to 3, not 'many'.
            f:4: 'list' must be text\
            """);
  }
}
