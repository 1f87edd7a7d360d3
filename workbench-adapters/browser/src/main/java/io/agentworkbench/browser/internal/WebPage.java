package io.agentworkbench.browser.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.io.Resources;
import io.agentworkbench.templates.internal.browser.Surface;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.openqa.selenium.Alert;
import org.openqa.selenium.Keys;
import org.openqa.selenium.NoAlertPresentException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** The pages of one server, used as a person would: by pointer and keyboard. */
final class WebPage implements Surface {
  private static final int WIDTH = 1280;
  private static final int HEIGHT = 800;
  private static final int TALLEST = 8_000;
  private static final int MOST_READINGS = 15;
  private static final Duration PAUSE = Duration.ofMillis(200);

  private final Chrome chrome;
  private final URI home;
  private final String script;

  /** The dialogs that the last action brought up. */
  private final List<String> dialogs = new ArrayList<>();

  private String tab = "";

  WebPage(Chrome chrome, URI home) throws IOException {
    this.chrome = chrome;
    this.home = home;
    script = Resources.toString(requireNonNull(WebPage.class.getResource("page.js")), UTF_8);
  }

  /**
   * The flags by which all but these origins go to a proxy that does not exist. Unlike a filter on
   * a tab's requests, that also holds for redirects, workers, sockets and other tabs.
   */
  static List<String> fence(URI home, List<URI> others) {
    List<URI> origins = Stream.concat(Stream.of(home), others.stream()).toList();
    return List.of(
        "--proxy-server=http://nowhere.invalid",
        // The first rule ends the exception that Chromium makes for this machine's own ports.
        origins.stream()
            .map(it -> it.getHost() + ":" + port(it))
            .collect(joining(";", "--proxy-bypass-list=<-loopback>;", "")),
        origins.stream()
            .map(it -> ", EXCLUDE " + it.getHost())
            .collect(joining("", "--host-resolver-rules=MAP * ~NOTFOUND", "")),
        "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
        "--webrtc-ip-handling-policy=disable_non_proxied_udp");
  }

  private static int port(URI origin) {
    return origin.getPort() >= 0 ? origin.getPort() : origin.getScheme().equals("https") ? 443 : 80;
  }

  @Override
  public Sight look() throws IOException, InterruptedException {
    List<?> last = List.of();
    List<?> now = read();
    for (int readings = 1; !now.equals(last) && readings < MOST_READINGS; readings++) {
      Thread.sleep(PAUSE);
      last = now;
      now = read();
    }
    int height = Math.clamp(((Number) now.get(2)).longValue(), HEIGHT, TALLEST);
    Map<String, Object> whole =
        Map.of("x", 0, "y", 0, "width", WIDTH, "height", height, "scale", 1);
    String png =
        chrome
            .cdp("Page.captureScreenshot", Map.of("clip", whole, "captureBeyondViewport", true))
            .path("data")
            .asText();
    return new Sight(
        dialogs.stream().map(text -> "Dialog, accepted: " + text + "\n").collect(joining())
            + now.get(0),
        String.valueOf(now.get(1)),
        Base64.getDecoder().decode(png));
  }

  private List<?> read() throws IOException {
    front();
    if (run("read", TYPED) instanceof List<?> parts
        && parts.size() == 3
        && parts.get(2) instanceof Number) {
      return parts;
    }
    throw new IOException("The page cannot be read.");
  }

  /** Accepts a dialog, and turns to the newest tab. */
  private void front() throws IOException {
    String newest = chrome.with(driver -> Iterables.getLast(driver.getWindowHandles()));
    if (!newest.equals(tab)) {
      chrome.with(driver -> driver.switchTo().window(newest));
    }
    chrome.with(WebPage::acceptDialog).ifPresent(dialogs::add);
    if (!newest.equals(tab)) {
      chrome.resize(WIDTH, HEIGHT, 1);
      tab = newest;
    }
  }

  private static Optional<String> acceptDialog(RemoteWebDriver driver) {
    try {
      Alert dialog = driver.switchTo().alert();
      String text = dialog.getText();
      dialog.accept();
      return Optional.of(text);
    } catch (NoAlertPresentException none) {
      return Optional.empty();
    }
  }

  @Override
  public void click(String target) throws IOException {
    WebElement element = find(target);
    act(actions -> actions.click(element));
  }

  /** By key events. WebDriver's own way to fill a field would upload any file of this machine. */
  @Override
  public void type(String target, String text) throws IOException {
    WebElement field = find(target);
    if (run("options", field, text) instanceof List<?> fitting) {
      if (fitting.isEmpty() || !(fitting.getFirst() instanceof WebElement option)) {
        throw new IOException("'" + target + "' has no such option.");
      }
      chrome.with(
          driver -> {
            option.click();
            return option;
          });
      return;
    }
    act(actions -> actions.click(field));
    if (!Boolean.TRUE.equals(run("selectAll", text))) {
      throw new IOException("'" + target + "' is not a field that takes text.");
    }
    act(actions -> actions.sendKeys(text.isEmpty() ? Keys.BACK_SPACE : text));
  }

  @Override
  public void press(Key key) throws IOException {
    act(
        actions ->
            actions.sendKeys(key == Key.BACKSPACE ? Keys.BACK_SPACE : Keys.valueOf(key.name())));
  }

  @Override
  public void go(String path) throws IOException {
    if (!path.startsWith("/")) {
      throw new IOException(
          "Only the product's own pages can be opened. Give a path, such as /cart.");
    }
    front();
    dialogs.clear();
    try {
      chrome.load(URI.create(home + path.replace(" ", "%20")));
    } catch (IllegalArgumentException e) {
      throw new IOException("That is not a valid path. Percent-encode it.", e);
    }
  }

  private WebElement find(String target) throws IOException {
    front();
    if (run("find", target) instanceof WebElement element) {
      return element;
    }
    throw new IOException("The page has nothing called '" + target + "'. Look again.");
  }

  private void act(UnaryOperator<Actions> steps) throws IOException {
    dialogs.clear();
    chrome.with(
        driver -> {
          steps.apply(new Actions(driver, Duration.ZERO)).perform();
          return driver;
        });
  }

  private Object run(Object... arguments) throws IOException {
    return chrome.with(
        driver -> Optional.<Object>ofNullable(driver.executeScript(script, arguments)).orElse(""));
  }

  @Override
  public void close() {
    chrome.close();
  }
}
