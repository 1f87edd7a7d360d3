package io.agentworkbench.browser.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.templates.internal.browser.Tether;
import io.agentworkbench.templates.internal.files.Programs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openqa.selenium.ImmutableCapabilities;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.remote.Command;
import org.openqa.selenium.remote.CommandInfo;
import org.openqa.selenium.remote.HttpCommandExecutor;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.remote.Response;
import org.openqa.selenium.remote.http.ClientConfig;
import org.openqa.selenium.remote.http.HttpClient;
import org.openqa.selenium.remote.http.HttpMethod;

/**
 * Headless Chromium with a fresh profile, driven by Selenium. The driver is started here, so
 * Selenium's manager, which downloads programs and reports usage, never runs.
 */
public final class Chrome implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final Pattern STARTED = Pattern.compile("started successfully on port (\\d+)");
  private static final String CDP = "cdp";
  private static final List<String> FLAGS =
      List.of(
          "--headless",
          // A debugging port would be open to every process of this machine.
          "--remote-debugging-pipe",
          "--disable-gpu",
          "--disable-quic",
          "--no-first-run",
          "--disable-background-networking",
          "--disable-component-update",
          "--disable-sync",
          "--disable-dev-shm-usage",
          "--hide-scrollbars",
          // Or on macOS a new profile asks for access to the keychain.
          "--use-mock-keychain",
          "--force-color-profile=srgb");

  /** Starts a process. */
  public interface Launch {
    Process apply(ProcessBuilder process) throws IOException;
  }

  private final Path folder;
  private final Process process;
  private final HttpCommandExecutor executor;
  private final RemoteWebDriver driver;

  private Chrome(
      Path folder, Process process, HttpCommandExecutor executor, RemoteWebDriver driver) {
    this.folder = folder;
    this.process = process;
    this.executor = executor;
    this.driver = driver;
  }

  /** Starts this browser, or one that is installed, with further flags. */
  public static Chrome open(Optional<Path> program, List<String> flags, Launch launch)
      throws IOException {
    Path browser = browser(program);
    // Whoever can reach the driver can have it run any program, so its address is a secret.
    String base = "/" + UUID.randomUUID();
    Process process =
        launch.apply(
            new ProcessBuilder(
                    Tether.of(driver(browser).toString(), "--port=0", "--url-base=" + base))
                .redirectErrorStream(true));
    Path folder = Files.createTempDirectory("workbench-chromium");
    HttpCommandExecutor executor = null;
    try {
      URI address = URI.create("http://127.0.0.1:" + port(process) + base);
      executor =
          new HttpCommandExecutor(
              HttpClient.Factory.createDefault()
                  .createClient(
                      ClientConfig.defaultConfig().baseUri(address).readTimeout(PATIENCE)),
              Map.of(CDP, new CommandInfo("/session/:sessionId/goog/cdp/execute", HttpMethod.POST)),
              address.toURL());
      return new Chrome(
          folder,
          process,
          executor,
          new RemoteWebDriver(executor, capabilities(browser, folder, flags)));
    } catch (IOException | RuntimeException e) {
      Optional.ofNullable(executor).ifPresent(HttpCommandExecutor::close);
      end(process, folder);
      throw new IOException(
          "the browser did not start. Is chromedriver of the same version as %s? It said: %s"
              .formatted(browser, message(e)),
          e);
    }
  }

  private static ImmutableCapabilities capabilities(Path browser, Path folder, List<String> more) {
    List<String> flags = new ArrayList<>(FLAGS);
    flags.addAll(more);
    flags.add("--user-data-dir=" + folder.resolve("profile"));
    if ("root".equals(System.getProperty("user.name"))) {
      // It refuses to start as root with its sandbox on.
      flags.add("--no-sandbox");
    }
    Map<String, Object> noDownloads = Map.of("download_restrictions", 3);
    return new ImmutableCapabilities(
        Map.of(
            "browserName",
            "chrome",
            "unhandledPromptBehavior",
            "ignore",
            "timeouts",
            Map.of("pageLoad", PATIENCE.toMillis() * 2 / 3),
            "goog:chromeOptions",
            Map.of("binary", browser.toString(), "args", flags, "prefs", noDownloads)));
  }

  private static int port(Process process) throws IOException {
    BufferedReader output = process.inputReader(UTF_8);
    StringBuilder said = new StringBuilder();
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      Matcher started = STARTED.matcher(line);
      if (started.find()) {
        Thread.ofPlatform().daemon().start(() -> drain(output));
        return Integer.parseInt(started.group(1));
      }
      said.append(line).append(' ');
    }
    throw new IOException(said.toString());
  }

  private static void drain(BufferedReader output) {
    try (output) {
      output.transferTo(Writer.nullWriter());
    } catch (IOException ended) {
      // It is read only so that the pipe never fills.
    }
  }

  static Path browser(Optional<Path> program) throws IOException {
    return program
        .or(Chrome::installed)
        .filter(Files::isExecutable)
        .orElseThrow(
            () ->
                new IOException(
                    program
                            .map(path -> path + " is not a program")
                            .orElse("no Chromium, Chrome or Brave is on PATH or in Applications")
                        + ". Install one, or name it in the setting 'browser'"));
  }

  static Path driver(Path browser) throws IOException {
    return Optional.of(browser.resolveSibling("chromedriver"))
        .filter(Files::isExecutable)
        .or(() -> Programs.onPath("chromedriver"))
        .orElseThrow(
            () ->
                new IOException(
                    "chromedriver is neither beside the browser nor on PATH. Install the one for your"
                        + " browser's version, as with `apt install chromium-driver` or `brew install chromedriver`"));
  }

  private static Optional<Path> installed() {
    return Programs.onPath(
            "chromium",
            "chromium-browser",
            "google-chrome",
            "google-chrome-stable",
            "chrome",
            "brave-browser")
        .or(
            () ->
                application(
                    Path.of("/Applications"),
                    Path.of(System.getProperty("user.home"), "Applications")));
  }

  /** On macOS a browser is a bundle, and not on the PATH. */
  static Optional<Path> application(Path... folders) {
    return Stream.of("Chromium", "Google Chrome", "Brave Browser")
        .flatMap(
            name ->
                Stream.of(folders)
                    .map(folder -> folder.resolve(name + ".app/Contents/MacOS/" + name)))
        .filter(Files::isExecutable)
        .findFirst();
  }

  /** Uses the driver, and turns its complaints into plain ones. */
  public <T> T with(Function<RemoteWebDriver, T> use) throws IOException {
    try {
      return use.apply(driver);
    } catch (WebDriverException e) {
      throw new IOException(message(e), e);
    }
  }

  /** Has the driver pass on a command for which WebDriver has no word. */
  public JsonNode cdp(String method, Map<String, Object> parameters) throws IOException {
    try {
      Response response =
          executor.execute(
              new Command(driver.getSessionId(), CDP, Map.of("cmd", method, "params", parameters)));
      if (response.getValue() instanceof WebDriverException refusal) {
        throw refusal;
      }
      return Json.MAPPER.valueToTree(Objects.requireNonNullElse(response.getValue(), Map.of()));
    } catch (RuntimeException e) {
      throw new IOException("the browser refused " + method + ": " + message(e), e);
    }
  }

  /** Sets the viewport, in CSS pixels. */
  void resize(int width, int height, double scale) throws IOException {
    cdp(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", scale, "mobile", false));
  }

  /** Opens a page, and waits for it to load. */
  void load(URI address) throws IOException {
    String problem =
        with(
            browser -> {
              try {
                browser.get(address.toString());
              } catch (WebDriverException e) {
                return message(e);
              }
              return String.valueOf(
                  browser.executeScript(
                      "return location.protocol == 'chrome-error:' ? document.body.innerText : ''"));
            });
    if (!problem.isEmpty()) {
      throw new IOException(address + " did not load: " + problem);
    }
  }

  /** Without the build and host details that Selenium appends. */
  private static String message(Exception e) {
    String text =
        e instanceof WebDriverException selenium ? selenium.getRawMessage() : e.getMessage();
    return Objects.requireNonNullElse(text, e.getClass().getSimpleName())
        .replaceFirst("(?s)\\s*(\\(Session info|Host info|Build info).*", "");
  }

  @Override
  public void close() {
    executor.close();
    end(process, folder);
  }

  private static void end(Process process, Path folder) {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
    try {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      // A dying helper process may still be at work there. A leftover is no reason to lose a
      // result.
    }
  }
}
