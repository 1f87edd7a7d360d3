package io.agentworkbench.templates.develop;

import io.agentworkbench.spi.CallContext;
import io.agentworkbench.templates.internal.browser.BrowserSupport;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;

/** Takes the screenshots of a visual task. */
@FunctionalInterface
public interface Browser {
  /**
   * What to capture.
   *
   * @param width of the viewport, in CSS pixels, like {@code height} and {@code scrollY}
   * @param scale image pixels for each CSS pixel
   * @param setup JavaScript to run once the page has loaded; may be empty
   */
  record Shot(URI address, int width, int height, double scale, int scrollY, String setup) {}

  /** Headless Chromium or Chrome, looked for on {@code PATH} when a capture is needed. */
  static Browser chromium() {
    return chromium(Optional.empty());
  }

  /** Headless Chromium or Chrome, from this program. */
  static Browser chromium(Path program) {
    return chromium(Optional.of(program));
  }

  private static Browser chromium(Optional<Path> program) {
    return (shot, context) ->
        BrowserSupport.load()
            .capture(
                program,
                new BrowserSupport.View(
                    shot.address(),
                    shot.width(),
                    shot.height(),
                    shot.scale(),
                    shot.scrollY(),
                    shot.setup()),
                context);
  }

  /**
   * A PNG of the viewport, once fonts and images have loaded.
   *
   * @param context starts processes that end with the call
   * @throws IOException if there is no browser or the page does not load; its message is shown as
   *     the reason why the task is not verified
   */
  byte[] capture(Shot shot, CallContext context) throws IOException, InterruptedException;
}
