package io.agentworkbench.templates.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.Workbench;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The page in real Chromium, from {@code .ci/install.d/chromium}, served on the loopback address.
 */
class ReportBrowserIT {
  private static final String FOCUSED = "document.activeElement.querySelector('b').textContent";
  private static final String SHOWN_STEPS =
      "[...document.querySelectorAll('.step')].filter(step => step.checkVisibility())"
          + ".map(step => step.querySelector('.who').title).join()";

  /** The lowest contrast between any visible text and what is behind it. */
  private static final String CONTRAST =
      """
      (() => {
        const pen = new OffscreenCanvas(1, 1).getContext('2d', {willReadFrequently: true});
        const light = colour => {
          pen.fillStyle = colour;
          pen.fillRect(0, 0, 1, 1);
          const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data]
              .map(v => v / 255).map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
          return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
        };
        const behind = node => {
          const colour = getComputedStyle(node).backgroundColor;
          return colour === 'rgba(0, 0, 0, 0)' ? behind(node.parentElement) : colour;
        };
        return Math.min(...[...document.body.querySelectorAll('*')]
            .filter(node => node.checkVisibility() && node.firstChild?.nodeType === Node.TEXT_NODE)
            .map(node => light(getComputedStyle(node).color) / light(behind(node)))
            .map(ratio => Math.max(ratio, 1 / ratio)));
      })()""";

  private static final String OPEN_ALL =
      "document.querySelectorAll('details').forEach(fold => fold.open = true)";

  private static Tab tab;

  private final Runs runs = new Runs();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final AtomicReference<String> page = new AtomicReference<>();
  private HttpServer server;

  @BeforeAll
  static void launch() throws IOException {
    tab = new Tab();
  }

  @AfterAll
  static void quit() {
    tab.close();
  }

  @BeforeEach
  void serve() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            requests.add(exchange.getRequestURI().getPath());
            byte[] body = page.get().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
          }
        });
    server.start();
    tab.screen(1200, 800, "light");
  }

  @AfterEach
  void stop() throws IOException {
    tab.open("about:blank");
    server.stop(0);
    runs.close();
  }

  @Test
  void whatAgentsWriteStaysTextAndLoadsNothingEvenWithoutThePolicy() throws IOException {
    String image = "<img src='" + address() + "picture' onerror='window.ran=1'/>";
    String text = "</pre></title>\"'>" + image + "<script>window.ran=1</script>\033[2J";
    String document =
        """
        %1$s

        <link rel='stylesheet' href='%2$ssheet'/><image href='%2$sinner'/>

        ![inline](%2$sinline) ![relative](relative.png) [click](javascript:window.ran=1)
        """
            .formatted(image, address());
    String html = runs.page(runs.saying(text, document));
    String unguarded = html.replaceFirst("<meta http-equiv=\"Content-Security-Policy\"[^>]*>", "");
    assertThat(unguarded).isNotEqualTo(html);

    show(unguarded).value(OPEN_ALL);
    tab.value("Promise.allSettled([...document.images].map(image => image.decode()))");

    assertThat(tab.text("document.body.innerText")).contains(text.replace("\033", "\\u001b"));
    assertThat(tab.text("typeof window.ran")).isEqualTo("undefined");
    assertThat(tab.text("document.querySelectorAll('script, link, img').length")).isEqualTo("3");
    assertThat(tab.text("[...document.links].map(link => link.protocol)+''"))
        .doesNotContain("java");
    assertThat(requests).containsExactly("/");
  }

  @Test
  void thePolicyWouldStopMarkupThatGotThrough() throws IOException {
    String html = runs.shipping().pageOf(Runs::ship);

    show(html.replace("<main>", "<main><img src=picture><script>window.ran=1</script>"));

    assertThat(tab.text("document.documentElement.className")).isEqualTo("script");
    assertThat(tab.text("typeof window.ran")).isEqualTo("undefined");
    assertThat(requests).containsExactly("/");
  }

  @Test
  void theKeyboardSearchesWalksAndOpensTheTimeline() throws IOException {
    show(runs.shipping().pageOf(Runs::ship));

    assertThat(tab.press("/", "ArrowDown").text(FOCUSED)).isEqualTo("Plan");
    assertThat(tab.press("ArrowRight").text(FOCUSED)).isEqualTo("plan");
    assertThat(tab.text("document.body.innerText")).doesNotContain("Just do it.");
    assertThat(tab.press("Enter").text("document.body.innerText")).contains("Just do it.");
    assertThat(tab.press("Tab", "Enter").text("document.body.innerText"))
        .contains("Split the goal");
    assertThat(tab.press("/", "ArrowDown", "End").text(FOCUSED)).isEqualTo("sign");
    assertThat(tab.press("ArrowLeft", "ArrowLeft").text(SHOWN_STEPS))
        .isEqualTo("plan,implement,review");
    assertThat(tab.press("/", "A", "d", "d", "e", "d").text(SHOWN_STEPS)).isEqualTo("implement");

    // The status names the step that asks, which the search has hidden.
    tab.value("document.querySelector('#status a').focus()");
    assertThat(tab.press("Enter").text(FOCUSED)).isEqualTo("sign");
    assertThat(tab.press("/", "Tab", "Tab", "Tab", "Enter").text(SHOWN_STEPS)).isEqualTo("plan");
  }

  @Test
  void itIsLegibleInLightAndDarkAndFitsAPhone() throws IOException {
    String background = "getComputedStyle(document.body).backgroundColor";
    show(runs.shipping("A".repeat(300)).pageOf(Runs::ship)).value(OPEN_ALL);
    String light = tab.text(background);
    assertThat(tab.value(CONTRAST).asDouble()).isBetween(4.5, 21.0);

    tab.screen(360, 740, "dark").until("document.getElementById('theme').ariaPressed === 'true'");

    assertThat(tab.text(background)).isNotEqualTo(light);
    assertThat(tab.value(CONTRAST).asDouble()).isBetween(4.5, 21.0);
    assertThat(tab.value("document.documentElement.scrollWidth").asInt()).isEqualTo(360);
    tab.value("document.getElementById('theme').focus()");
    assertThat(tab.press("Enter").text(background)).isEqualTo(light);
  }

  @Test
  void ofFiveThousandStepsOnlyThoseInSightAreLaidOut() throws IOException {
    String html = runs.page(runs.many(5_000));
    assertThat(html.length()).as("with 16 kB of data in each prompt").isLessThan(10_000_000);

    show(html);

    assertThat(tab.text("document.querySelectorAll('.step').length")).isEqualTo("5000");
    assertThat(
            tab.value(
                    "[...document.querySelectorAll('*')].filter(it => it.checkVisibility()).length")
                .asInt())
        .isLessThan(2_000);
    assertThat(tab.press("/", "[", "4", "3", "2", "1").text(SHOWN_STEPS))
        .isEqualTo("files[4321]/check");
    tab.value(
        "document.querySelectorAll('.step:not([hidden]), .step:not([hidden]) *').forEach(it => it.open = true)");
    tab.until("document.querySelector('.step:not([hidden])').innerText.includes('The last rule.')");
    tab.value("document.querySelector('#status a').click()");
    assertThat(tab.text("document.activeElement.parentElement.innerText")).contains("It broke.");
  }

  @Test
  void aLivePageFollowsItsRunAndKeepsTheReadersPlace() throws Exception {
    var working = new CountDownLatch(1);
    var release = new CountDownLatch(1);
    runs.agents
        .onStep("implement")
        .answerWith(
            request -> {
              working.countDown();
              release.await();
              return "Done.";
            });
    runs.agents.onAny().answer("A plan.");
    Workbench workbench = runs.workbench;
    RunHandle<String> handle =
        workbench.start(
            Runs.workflow(
                (flow, goal) -> {
                  flow.agent("plan").prompt("Think it over.");
                  return flow.agent("implement").prompt("Go.");
                }),
            "Go");
    working.await();
    String id = handle.runId();
    show(
        RunReport.of(workbench.result(id), workbench.events(id, 0))
            .refreshEvery(Duration.ofSeconds(1))
            .html());
    // Until a reload has kept them open, since one may have been under way as they were opened.
    tab.until(
        """
        document.readyState === 'complete' && (() => {
          const folds = [...document.querySelectorAll('#step-1, #step-1 details')];
          if (!window.touched && folds.length > 0 && folds.every(it => it.open)) return true;
          window.touched = true;
          folds.forEach(it => it.open = true);
        })()""");

    release.countDown();
    handle.await();
    page.set(runs.page(id));
    tab.until("document.title.startsWith('Completed') && document.readyState === 'complete'");

    assertThat(tab.text("document.body.innerText")).contains("Think it over.");
    assertThat(tab.text("document.getElementById('follow') === null")).isEqualTo("true");
  }

  private Tab show(String html) throws IOException {
    page.set(html);
    return tab.open(address());
  }

  private String address() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
  }
}
