package io.agentworkbench.templates.develop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.agentworkbench.Action;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.Workbench;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

/** Real Chromium, from {@code .ci/install.d/chromium}. The references are painted without it. */
class ChromiumIT extends SceneTest {
  private static final String PAGE =
      "<body style='margin:0;height:900px'><div style='height:%dpx;background:#03c'></div>";

  @Test
  void aVisualTaskIsCorrectedAgainstWhatTheBrowserShows() throws Exception {
    // At twice the resolution and scrolled by 50, a header of 100 fills the top 100 rows.
    Files.write(
        scene.root.resolve("design.png"), png(640, 480, (x, y) -> y < 100 ? 0x0033CC : 0xFFFFFF));
    scene
        .says(
            "intake",
            "{type: VISUAL_IMPLEMENTATION, screens: [{name: top, reference: design.png, target: src/my page.html, width: 320, scrollY: 50, setup: ''}]}")
        .does("implement", in -> in.write("src/my page.html", PAGE.formatted(160)))
        .does("correct", in -> in.write("src/my page.html", PAGE.formatted(100)))
        .run();
    scene.is(Verdict.NEEDS_DEVELOPER_REVIEW).approve();

    assertThat(scene.is(Verdict.PASS).document("visual-report.md"))
        .contains("**MATCH", "| 320x240 | 25.00% |", "screenshots/final.png");
    JsonNode worst =
        scene.requests("correct").getFirst().data().get("differences").at("/0/regions/0");
    assertThat(worst.get("y").asInt()).isBetween(80, 160);
    assertThat(ImageIO.read(scene.folder().resolve("screenshots/final.png").toFile()).getRGB(5, 5))
        .isEqualTo(0xFF0033CC);
  }

  @Test
  void theCaptureWaitsForAnImageThatItsSetupAdds() throws Exception {
    byte[] red = png(50, 50, (x, y) -> 0xFF0000);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          boolean image = exchange.getRequestURI().getPath().endsWith(".png");
          byte[] body = image ? red : "<!doctype html><body style='margin:0'>".getBytes(UTF_8);
          CompletableFuture.delayedExecutor(image ? 700 : 0, TimeUnit.MILLISECONDS)
              .execute(
                  () -> {
                    try (exchange) {
                      exchange.sendResponseHeaders(200, body.length);
                      exchange.getResponseBody().write(body);
                    } catch (IOException e) {
                      throw new UncheckedIOException(e);
                    }
                  });
        });
    server.start();
    try {
      URI page = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
      var shot =
          new Browser.Shot(page, 100, 100, 1, 0, "document.body.innerHTML = '<img src=slow.png>'");
      Workflow<String, byte[]> capture =
          Workflow.define(
              "capture",
              String.class,
              byte[].class,
              (flow, in) ->
                  flow.task(
                      "shot",
                      Action.of(
                          "shot",
                          String.class,
                          byte[].class,
                          (unused, context) -> Browser.chromium().capture(shot, context)),
                      in));

      try (Workbench workbench = scene.workbench()) {
        assertThat(
                ImageIO.read(new java.io.ByteArrayInputStream(workbench.run(capture, "").output()))
                    .getRGB(10, 10))
            .isEqualTo(0xFFFF0000);
      }
    } finally {
      server.stop(0);
    }
  }

  private static byte[] png(int width, int height, IntBinaryOperator colour) throws IOException {
    var image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    IntStream.range(0, width * height)
        .forEach(n -> image.setRGB(n % width, n / width, colour.applyAsInt(n % width, n / width)));
    var bytes = new ByteArrayOutputStream();
    ImageIO.write(image, "png", bytes);
    return bytes.toByteArray();
  }
}
