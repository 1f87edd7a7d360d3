package io.agentworkbench.templates.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.browser.internal.Chrome;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A page in real Chromium, for tests that press keys and ask what it shows. */
public final class Tab implements AutoCloseable {
  private static final String TWO_FRAMES =
      "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))";

  private final Chrome chrome = Chrome.open(Optional.empty(), List.of(), ProcessBuilder::start);

  public Tab() throws IOException {
    chrome.cdp("Emulation.setFocusEmulationEnabled", Map.of("enabled", true));
  }

  /** Sets the window's size and the system's colour scheme. */
  public Tab screen(int width, int height, String scheme) throws IOException {
    chrome.cdp(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    chrome.cdp(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    return this;
  }

  public Tab open(String address) throws IOException {
    chrome.cdp("Page.navigate", Map.of("url", address));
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
        chrome.cdp(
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
        chrome.cdp(
            "Input.dispatchKeyEvent",
            Map.of("type", type, "key", key, "text", typed, "windowsVirtualKeyCode", code));
      }
    }
    return until("true");
  }

  public byte[] screenshot() throws IOException {
    until("true");
    return Base64.getDecoder()
        .decode(chrome.cdp("Page.captureScreenshot", Map.of()).path("data").asText());
  }

  @Override
  public void close() {
    chrome.close();
  }
}
