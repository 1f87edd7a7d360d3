package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Reply;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The visual loop, with a browser that paints a page black unless its file says "white". */
class VisualTest extends SceneTest {
  private static final DevelopRequest PAGE =
      DevelopRequest.of("Match the design")
          .withScreens(List.of(Screen.of("design.png", "src/app.txt")));

  @BeforeEach
  void paint() throws IOException {
    Files.write(scene.root.resolve("design.png"), png(0xFFFFFF));
    scene.develop.browser(
        (shot, context) ->
            png(Files.readString(Path.of(shot.address())).contains("white") ? 0xFFFFFF : 0));
  }

  @Test
  void aPageIsCorrectedUntilItMatches() {
    scene.does("correct", in -> in.write("src/app.txt", "white\n")).run(PAGE);
    scene.is(Verdict.NEEDS_DEVELOPER_REVIEW);

    assertThat(scene.approve().output().type()).isEqualTo("Visual Implementation");
    assertThat(scene.requests("implement").getFirst().prompt())
        .contains("Reference: design.png", "Target: src/app.txt", "Viewport", "States", "Assets");
    assertThat(scene.requests("correct").getFirst().images())
        .extracting(path -> path.getFileName().toString())
        .containsExactly("design.png", "iteration-1.png");
    assertThat(scene.folder().resolve("screenshots").toFile().list())
        .containsExactlyInAnyOrder("iteration-1.png", "iteration-2.png", "final.png");
  }

  @Test
  void aPageThatStillDiffersAfterThreeCorrectionsBlocks() {
    scene.run(PAGE);

    assertThat(scene.is(Verdict.BLOCKED).requests("correct")).hasSize(3);
    assertThat(scene.document("visual-report.md")).contains("MISMATCH", "100.00%");
  }

  /** A browser that paints as many white rows as the page's file says. */
  private void improveByOneRowEachTime() {
    scene
        .develop
        .visualCorrections(1)
        .browser(
            (shot, context) ->
                png(0xFFFFFF, Integer.parseInt(Files.readString(Path.of(shot.address())))));
    scene
        .does("implement", in -> in.write("src/app.txt", "10"))
        .does("correct", in -> in.write("src/app.txt", "11"), in -> in.write("src/app.txt", "12"));
    assertThat(scene.run(PAGE).questions().getFirst().text()).contains("8.33%", "down from 16.67%");
    scene.is(Verdict.NEEDS_USER_DECISION);
  }

  @Test
  void aPageThatIsStillImprovingGetsMoreCorrectionsIfTheUserAgrees() {
    improveByOneRowEachTime();
    scene.approve();

    assertThat(scene.is(Verdict.NEEDS_DEVELOPER_REVIEW).requests("correct")).hasSize(2);
  }

  @Test
  void aPageThatIsStillImprovingBlocksIfTheUserRefuses() {
    improveByOneRowEachTime();
    scene.reply(Reply.requestChanges("dana", "Enough"));

    assertThat(scene.is(Verdict.BLOCKED).requests("correct")).hasSize(1);
  }

  @Test
  void aReferencePageIsCapturedAsItWasBeforeTheTask() throws Exception {
    scene.write("design.html", "src/style.css");
    scene.write("src/style.css", "white");
    scene.sh(
        "git add design.html src && git -c user.name=T -c user.email=t@example.com commit -qm Design");
    scene.develop.browser(
        (shot, context) -> {
          Path page = Path.of(shot.address());
          Path style = page.endsWith("design.html") ? page.resolveSibling("src/style.css") : page;
          return png(Files.readString(style).contains("white") ? 0xFFFFFF : 0);
        });
    scene
        .does("implement", in -> in.write("src/style.css", "black, like the page"))
        .does("correct", in -> in.write("src/app.txt", "white\n"))
        .run(PAGE.withScreens(List.of(Screen.of("design.html", "src/app.txt"))));

    assertThat(scene.is(Verdict.NEEDS_DEVELOPER_REVIEW).requests("implement").getFirst().images())
        .isEmpty();
    assertThat(scene.requests("correct").getFirst().images())
        .extracting(path -> path.getFileName().toString())
        .containsExactly("reference-1.png", "iteration-1.png");
  }

  @Test
  void withoutABrowserTheVisualResultAloneIsNotVerified() {
    scene.develop.browser(Browser.chromium(scene.root.resolve("no-browser")));

    scene.run(PAGE);

    assertThat(scene.is(Verdict.INCOMPLETE).document("overview.md"))
        .contains(
            "| Visual | the pages match their references | NOT VERIFIED |",
            "| Code | reviews are complete | pass |",
            "on the final tree | pass |");
  }

  @Test
  void withoutAModelThatReadsImagesItIsNotVerified() {
    var run =
        scene
            .runtime(
                new FakeAgentRuntime(
                    "blind", EnumSet.of(Capability.FILES, Capability.READ_ONLY, Capability.SCHEMA)))
            .run(PAGE);

    assertThat(scene.is(Verdict.INCOMPLETE).document("visual-report.md"))
        .contains("NOT VERIFIED", "images");
    assertThat(run.messages())
        .anyMatch(
            message ->
                message.step().equals("brief/outline") && message.text().contains("NOT VERIFIED"));
  }

  @Test
  void anAgentCannotSendTheBrowserToAnotherHost() {
    scene
        .says(
            "intake",
            "{type: VISUAL_IMPLEMENTATION, screens: [{name: a, reference: design.png, target: 'https://example.invalid/', width: 0, scrollY: 0, setup: ''}]}")
        .run();

    assertThat(scene.is(Verdict.INCOMPLETE).stop()).contains("is not on localhost");
  }

  private static byte[] png(int colour) throws IOException {
    return png(colour, 12);
  }

  private static byte[] png(int colour, int rows) throws IOException {
    var image = new BufferedImage(12, 12, BufferedImage.TYPE_INT_RGB);
    IntStream.range(0, 12 * rows).forEach(pixel -> image.setRGB(pixel % 12, pixel / 12, colour));
    var bytes = new ByteArrayOutputStream();
    ImageIO.write(image, "png", bytes);
    return bytes.toByteArray();
  }

  @Test
  void theReferenceCannotBeOverwrittenHoweverItIsSpelled() throws Exception {
    scene.sh(
        "git add design.png && git -c user.name=T -c user.email=t@example.com commit -qm Design");
    scene
        .says("intake", "allowedPaths: [src, design.png]")
        .does("implement", in -> Files.write(in.root.resolve("design.png"), png(0)))
        .run(PAGE.withScreens(List.of(Screen.of("./design.png", "src/app.txt"))));

    assertThat(scene.is(Verdict.BLOCKED).stop()).contains("design.png");
  }

  @Test
  void theReferenceIsNotComparedWithItself() {
    scene.run(PAGE.withScreens(List.of(Screen.of("design.png", "./design.png"))));

    assertThat(scene.is(Verdict.INCOMPLETE).stop()).contains("is the reference itself");
  }
}
