package io.agentworkbench.templates.blocks.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.DefinitionException;
import io.agentworkbench.templates.develop.Develop;
import io.agentworkbench.templates.internal.text.Markup;
import io.agentworkbench.templates.internal.text.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextsTest {
  @TempDir Path folder;

  @Test
  void aReplacementWinsAndReadsTheSameWithCrlfAndBom() throws IOException {
    write("prompts/shared/review.md", "\uFEFFBe strict.\r\nBe brief.\r\n");

    assertThat(Texts.replacedFrom(folder).prompt("shared/review"))
        .isEqualTo("Be strict.\nBe brief.");
    assertThat(Texts.ofProject(folder).prompt("shared/review")).contains("P0");
  }

  @Test
  void aMissingFolderIsADefinitionError() {
    assertThatThrownBy(() -> Develop.builder().texts(folder.resolve("none")))
        .isInstanceOf(DefinitionException.class)
        .hasMessageContainingAll("none", "no such folder");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "prompts/develop/implment.md",
        "prompt/develop/implement.md",
        "prompts/develop/implement.txt",
        "prompts/develop/Implement.MD",
        "implement.md",
        "documents/overview.md"
      })
  void aTextThatWouldBeIgnoredIsADefinitionError(String path) throws IOException {
    write(".agents/workbench/" + path, "Be strict.");
    assertThatThrownBy(() -> Develop.builder().project(folder))
        .isInstanceOf(DefinitionException.class)
        .hasMessageContaining(path);
  }

  @Test
  void whatEditorsAndSystemsLeaveIsNoText() throws IOException {
    for (String path :
        List.of(
            "README.md",
            "prompts/.DS_Store",
            "prompts/shared/review.md~",
            "prompts/shared/.review.md.swp")) {
      write(path, "x");
    }
    assertThat(Texts.replacedFrom(folder).prompt("shared/review")).contains("P0");
  }

  @Test
  void valuesAreNeverExpandedAndCannotLeaveTheirCellOrBlock() throws IOException {
    write(
        "documents/develop/plan.md", "| {{#cell}}{{a}}{{/cell}} |\n{{#block}}{{{b}}}{{/block}}\n");

    String page =
        Texts.replacedFrom(folder)
            .document("develop/plan")
            .render(Map.of("a", "x|{{b}}\ny", "b", "```\n# z"));

    assertThat(page).isEqualTo("| x\\|{{b}}<br>y |\n````text\n```\n# z\n````\n");
  }

  @Test
  void aBrokenTemplateIsNamed() throws IOException {
    write("documents/develop/plan.md", "{{#a}}");
    write("documents/develop/retro.md", "{{gaol}}");
    Texts texts = Texts.replacedFrom(folder);

    assertThatThrownBy(() -> texts.document("develop/plan"))
        .hasMessageContaining("documents/develop/plan.md");
    assertThatThrownBy(() -> texts.document("develop/retro").render(Map.of("goal", "x")))
        .hasMessageContainingAll("documents/develop/retro.md", "gaol");
  }

  @Test
  void ordinaryTextIsLeftReadable() {
    String text = "1.5 s in `Cart<T>.total()` for max_items (see a/b.c) & more";

    assertThat(Markup.text(text)).isEqualTo(text);
  }

  @Property(tries = 2000, seed = "7")
  void anyTextRendersAsOneParagraphOfTextAndCode(@ForAll("markup") String text) {
    String html =
        HtmlRenderer.builder().build().render(Parser.builder().build().parse(Markup.text(text)));

    assertThat(html.replaceAll("</?code>|<br>", "")).matches("(<p>[^<]*</p>\n)?");
  }

  @Provide
  Arbitrary<String> markup() {
    return Arbitraries.of(
            "# ", "`", "``", "*", "_", "\n", "\r", "<b>", "[a](b)", "![", "\\", "1. ", "- ", "> ",
            "---", "~~~", "    ", "a", "|", "&lt;")
        .list()
        .ofMaxSize(8)
        .map(parts -> String.join("", parts));
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(folder.resolve(path).getParent());
    Files.writeString(folder.resolve(path), text);
  }
}
