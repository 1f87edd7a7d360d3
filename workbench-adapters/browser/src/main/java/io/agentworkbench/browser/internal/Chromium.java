package io.agentworkbench.browser.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.spi.CallContext;
import io.agentworkbench.templates.internal.browser.BrowserSupport;
import io.agentworkbench.templates.internal.browser.Surface;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.imageio.ImageIO;

/** What the playbooks get from this module. Each capture has a browser of its own. */
public final class Chromium implements BrowserSupport {
  // A lazy image outside the viewport never loads, so only the visible ones are waited for.
  private static final String SETTLED =
      """
      (async top => {
        const frame = () => new Promise(requestAnimationFrame);
        await document.fonts.ready;
        scrollTo({top, behavior: 'instant'});
        await frame();
        const visible = box => box.bottom >= 0 && box.top <= innerHeight;
        await Promise.allSettled([...document.images]
            .filter(image => image.checkVisibility() && visible(image.getBoundingClientRect()))
            .map(image => image.decode()));
        await document.fonts.ready;
        await frame();
      })""";

  @Override
  public Optional<Image> decode(byte[] bytes) throws IOException {
    return Optional.ofNullable(ImageIO.read(new ByteArrayInputStream(bytes)))
        .map(image -> new Image(image.getWidth(), image.getHeight(), image::getRGB));
  }

  @Override
  public byte[] capture(Optional<Path> program, View view, CallContext context) throws IOException {
    try (Chrome chrome = Chrome.open(program, List.of(), context::launch)) {
      chrome.resize(view.width(), view.height(), view.scale());
      chrome.load(view.address());
      evaluate(chrome, view.setup());
      evaluate(chrome, SETTLED + "(" + view.scrollY() + ")");
      return Base64.getDecoder()
          .decode(chrome.cdp("Page.captureScreenshot", Map.of()).path("data").asText());
    }
  }

  /** Unlike WebDriver's scripts, this waits for a promise that is the last expression. */
  private static void evaluate(Chrome chrome, String script) throws IOException {
    JsonNode thrown =
        chrome
            .cdp("Runtime.evaluate", Map.of("expression", script, "awaitPromise", true))
            .path("exceptionDetails");
    if (!thrown.isMissingNode()) {
      throw new IOException(
          "the page's setup failed: " + thrown.at("/exception/description").asText());
    }
  }

  @Override
  public void requireBrowser(Optional<Path> program) throws IOException {
    Chrome.driver(Chrome.browser(program));
  }

  @Override
  public void requireDisplay() throws IOException {
    XDisplay.require(System.getProperty("os.name"));
  }

  @Override
  public Surface browse(Optional<Path> program, URI home, List<URI> others, CallContext context)
      throws IOException {
    return new WebPage(Chrome.open(program, WebPage.fence(home, others), context::launch), home);
  }

  @Override
  public Surface.Display display(Path cookie, CallContext context)
      throws IOException, InterruptedException {
    return XDisplay.open(cookie, context);
  }
}
