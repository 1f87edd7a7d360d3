package io.agentworkbench.templates.internal.browser;

import io.agentworkbench.spi.CallContext;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.IntBinaryOperator;

/**
 * Drives browsers and displays, and decodes images. {@code workbench-browser} provides it, so that
 * no other module needs Selenium or {@code java.desktop}.
 */
public interface BrowserSupport {
  /** A page and the part of it to capture, in CSS pixels, after the script {@code setup} ran. */
  record View(URI address, int width, int height, double scale, int scrollY, String setup) {}

  /** An image, with the colour of the pixel at each x and y. */
  record Image(int width, int height, IntBinaryOperator argb) {}

  /** The provider; without one, the exception says what to add. */
  static BrowserSupport load() throws IOException {
    return ServiceLoader.load(BrowserSupport.class, BrowserSupport.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                new IOException(
                    "screenshots need io.agentworkbench:workbench-browser. Add it to your dependencies"));
  }

  /** A PNG from this browser, or from one that is installed. */
  byte[] capture(Optional<Path> program, View view, CallContext context)
      throws IOException, InterruptedException;

  /** Throws what is missing for {@link #browse}, and how to get it. It starts nothing. */
  void requireBrowser(Optional<Path> program) throws IOException;

  /** The same for {@link #display}. */
  void requireDisplay() throws IOException;

  /** A browser with a fresh profile that reaches only {@code home} and the other origins. */
  Surface browse(Optional<Path> program, URI home, List<URI> others, CallContext context)
      throws IOException;

  /**
   * An empty X display that admits only those who have the cookie, which it writes to that file.
   */
  Surface.Display display(Path cookie, CallContext context)
      throws IOException, InterruptedException;

  /** Empty if the bytes are in no known format. */
  Optional<Image> decode(byte[] bytes) throws IOException;
}
