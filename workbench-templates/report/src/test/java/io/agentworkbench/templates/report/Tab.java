package io.agentworkbench.templates.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.browser.internal.Chromium;
import io.agentworkbench.browser.internal.DevTools;
import io.agentworkbench.templates.internal.files.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** A page in real Chromium, for tests that press keys and ask what it shows. */
public final class Tab implements AutoCloseable {
  private static final String TWO_FRAMES =
      "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))";

  private final Path profile = Files.createTempDirectory("workbench-tab");
  private final Process process;
  private final DevTools tools;

  public Tab() throws IOException {
    Path browser = Programs.onPath("chromium", "google-chrome").orElseThrow();
    process =
        new ProcessBuilder(Chromium.command(browser, profile))
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    tools = new DevTools(process.getInputStream(), process.getOutputStream());
    tools.openTab();
    tools.call("Emulation.setFocusEmulationEnabled", Map.of("enabled", true));
  }

  /** Sets the window's size and the system's colour scheme. */
  public Tab screen(int width, int height, String scheme) throws IOException {
    tools.call(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    tools.call(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    return this;
  }

  public Tab open(String address) throws IOException {
    tools.call("Page.navigate", Map.of("url", address));
    return until("document.readyState === 'complete'");
  }

  /** Waits for a condition, through any reloads of the page. */
  public Tab until(String condition) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        if (value(TWO_FRAMES + ".then(() => " + condition + ")").asBoolean()) {
          return this;
        }
      } catch (IOException reloaded) {
        if (attempt > 2_000) {
          throw reloaded;
        }
      }
      assertThat(attempt).as("tries until %s", condition).isLessThanOrEqualTo(2_000);
    }
  }

  public JsonNode value(String script) throws IOException {
    JsonNode result =
        tools.call(
            "Runtime.evaluate",
            Map.of("expression", script, "awaitPromise", true, "returnByValue", true));
    if (result.has("exceptionDetails")) {
      throw new IOException(script + ": " + result.get("exceptionDetails"));
    }
    return result.at("/result/value");
  }

  public String text(String script) throws IOException {
    return value(script).asText();
  }

  /** Presses keys, each a character or a name such as {@code ArrowDown}. */
  public Tab press(String... keys) throws IOException {
    for (String key : keys) {
      String typed = key.equals("Enter") ? "\r" : key.length() == 1 ? key : "";
      int code = Map.of("Tab", 9, "Enter", 13).getOrDefault(key, 0);
      for (String type : List.of("keyDown", "keyUp")) {
        tools.call(
            "Input.dispatchKeyEvent",
            Map.of("type", type, "key", key, "text", typed, "windowsVirtualKeyCode", code));
      }
    }
    return until("true");
  }

  public byte[] screenshot() throws IOException {
    until("true");
    return Base64.getDecoder()
        .decode(tools.call("Page.captureScreenshot", Map.of()).path("data").asText());
  }

  @Override
  public void close() {
    Chromium.end(process).onExit().join();
    Chromium.delete(profile);
  }
}
