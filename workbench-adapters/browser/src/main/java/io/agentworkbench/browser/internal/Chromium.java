package io.agentworkbench.browser.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.agentworkbench.spi.CallContext;
import io.agentworkbench.templates.internal.browser.BrowserSupport;
import io.agentworkbench.templates.internal.files.Programs;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.imageio.ImageIO;

/**
 * Headless Chromium, started afresh for each capture and driven over a pipe, so it opens no port.
 */
public final class Chromium implements BrowserSupport {
  private static final int MAX_SECONDS = 90;
  private static final List<String> FLAGS =
      List.of(
          "--headless",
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

  /** The protocol uses descriptors 3 and 4, which Java cannot pass on. */
  private static final String REDIRECT = "exec \"$0\" \"$@\" 3<&0 4>&1 </dev/null >&2";

  private static final String LOADED =
      "document.readyState === 'complete' || new Promise(done => addEventListener('load', () => done(true)))";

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
  public byte[] capture(Optional<Path> program, View view, CallContext context)
      throws IOException, InterruptedException {
    Path browser =
        program
            .or(Chromium::installed)
            .filter(Files::isExecutable)
            .orElseThrow(
                () ->
                    new IOException(
                        program
                                .map(path -> path + " is not a program")
                                .orElse(
                                    "no Chromium, Chrome, Edge or Brave is on PATH or in Applications")
                            + ". Install one, or name it in develop.visual.browser"));
    Path folder = Files.createTempDirectory("workbench-chromium");
    try {
      return capture(view, context, browser, folder);
    } finally {
      delete(folder);
    }
  }

  private static Optional<Path> installed() {
    return Programs.onPath(
            "chromium",
            "chromium-browser",
            "google-chrome",
            "google-chrome-stable",
            "chrome",
            "microsoft-edge",
            "brave-browser")
        .or(
            () ->
                application(
                    Path.of("/Applications"),
                    Path.of(System.getProperty("user.home"), "Applications")));
  }

  /** On macOS a browser is a bundle, and not on the PATH. */
  static Optional<Path> application(Path... folders) {
    return Stream.of("Chromium", "Google Chrome", "Microsoft Edge", "Brave Browser")
        .flatMap(
            name ->
                Stream.of(folders)
                    .map(folder -> folder.resolve(name + ".app/Contents/MacOS/" + name)))
        .filter(Files::isExecutable)
        .findFirst();
  }

  public static List<String> command(Path browser, Path folder) {
    List<String> command = new ArrayList<>(List.of("sh", "-c", REDIRECT, browser.toString()));
    command.addAll(FLAGS);
    command.add("--user-data-dir=" + folder.resolve("profile"));
    if ("root".equals(System.getProperty("user.name"))) {
      // It refuses to start as root with its sandbox on.
      command.add("--no-sandbox");
    }
    return command;
  }

  private static byte[] capture(View view, CallContext context, Path browser, Path folder)
      throws IOException, InterruptedException {
    Path log = folder.resolve("log");
    Process process =
        context.launch(new ProcessBuilder(command(browser, folder)).redirectError(log.toFile()));
    var unused =
        process
            .onExit()
            .orTimeout(MAX_SECONDS, TimeUnit.SECONDS)
            .exceptionally(late -> end(process));
    try {
      return screenshot(new DevTools(process.getInputStream(), process.getOutputStream()), view);
    } catch (IOException e) {
      context.stderr(new String(Files.readAllBytes(log), UTF_8));
      throw e;
    } finally {
      end(process).waitFor();
    }
  }

  private static byte[] screenshot(DevTools tools, View view) throws IOException {
    tools.openTab();
    tools.call(
        "Emulation.setDeviceMetricsOverride",
        Map.of(
            "width",
            view.width(),
            "height",
            view.height(),
            "deviceScaleFactor",
            view.scale(),
            "mobile",
            false));
    JsonNode navigated = tools.call("Page.navigate", Map.of("url", view.address().toString()));
    if (!navigated.path("errorText").asText().isEmpty()) {
      throw new IOException(
          view.address() + " did not load: " + navigated.path("errorText").asText());
    }
    tools.evaluate(LOADED);
    tools.evaluate(view.setup());
    tools.evaluate(SETTLED + "(" + view.scrollY() + ")");
    return Base64.getDecoder()
        .decode(
            tools.call("Page.captureScreenshot", Map.of("format", "png")).path("data").asText());
  }

  public static Process end(Process process) {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    return process.destroyForcibly();
  }

  public static void delete(Path folder) {
    try {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      // A dying helper process may still be at work there. A leftover is no reason to lose the
      // capture.
    }
  }
}
