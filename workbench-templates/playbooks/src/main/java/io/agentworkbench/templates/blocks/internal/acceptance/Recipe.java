package io.agentworkbench.templates.blocks.internal.acceptance;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.internal.browser.BrowserSupport;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A product's settings. */
public record Recipe(
    String command,
    boolean server,
    List<URI> allowed,
    Duration startTimeout,
    Optional<Path> browser) {
  /** Fails, before a tester is paid, if this machine cannot try it. */
  public void require() {
    try {
      if (server) {
        BrowserSupport.load().requireBrowser(browser);
      } else {
        BrowserSupport.load().requireDisplay();
      }
    } catch (IOException e) {
      throw new WorkbenchException("The product cannot be tried: " + e.getMessage() + ".", e);
    }
  }

  /** For the tester, whose recorded work is not reused once this changes. */
  public String describe() {
    String what =
        server
            ? "Web pages, served by: %s\nThey can reach only their own server%s"
                .formatted(command, allowed.isEmpty() ? "." : " and " + allowed)
            : "A desktop program, started by: " + command;
    return what + "\nIt has " + startTimeout.toSeconds() + " seconds to start.";
  }
}
