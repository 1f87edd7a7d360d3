package io.agentworkbench.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The server's own guards, over its own socket. */
class LoopbackServerIT {
  private static final String TOKEN = "a-token-for-this-test-only";

  private final Served served = new Served(Served.SIGN);
  private final List<Socket> sockets = new ArrayList<>();
  private LoopbackServer server;

  private void start(Duration patience) throws IOException {
    server = new LoopbackServer(served.desk, settings(0), patience);
  }

  private static LoopbackServer.Settings settings(int port) {
    return new LoopbackServer.Settings(port, TOKEN, "ana", List.of(URI.create("https://me.test")));
  }

  @AfterEach
  void stop() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
    server.close();
    served.close();
  }

  @Test
  void everyRequestNeedsTheTokenAndAKnownHostAndOrigin() throws IOException {
    start(Duration.ofMinutes(1));
    String home = "/" + TOKEN + "/";
    String own = "Host: " + server.url().getAuthority();

    assertThat(get(home, own).toLowerCase(Locale.ROOT))
        .startsWith("http/1.1 200")
        .contains("referrer-policy: no-referrer", "frame-ancestors 'none'", "no-store")
        .doesNotContain("set-cookie", TOKEN);
    assertThat(get("/" + TOKEN, own)).startsWith("HTTP/1.1 302").contains("." + home);
    assertThat(get(home, "Host: localhost:9\r\nOrigin: http://localhost:9")).contains(" 200 ");
    assertThat(get(home, "Host: me.test\r\nOrigin: https://me.test")).contains(" 200 ");
    for (String path : List.of("/", "/run?id=x", "/" + TOKEN + "x/", "/x/" + TOKEN + "/")) {
      assertThat(get(path, own)).as(path).startsWith("HTTP/1.1 403").doesNotContain(TOKEN);
    }
    for (String headers :
        List.of(
            "Host: other.test",
            "Host: localhost.other.test",
            "X: no host",
            own + "\r\nOrigin: http://127.0.0.1:1",
            own + "\r\nOrigin: http://me.test")) {
      assertThat(get(home, headers)).as(headers).startsWith("HTTP/1.1 403");
    }
    assertThatThrownBy(() -> LoopbackServer.start(served.desk, settings(server.url().getPort())))
        .hasMessageContaining("Choose another");
  }

  @Test
  void aClientThatStallsInItsHeadOrBodyIsHungUpOn() throws IOException {
    start(Duration.ofMillis(200));
    String head = "POST /" + TOKEN + "/do-start HTTP/1.1\r\nHost: localhost\r\n";

    assertThat(rest(send(head))).isEmpty();
    assertThat(rest(send(head + "Content-Length: 9\r\n\r\n{"))).isEmpty();
  }

  @Test
  void pastItsLimitItRefusesAtOnceAndThenRecovers() throws IOException {
    start(Duration.ofMinutes(1));
    for (int i = 0; i < 64; i++) {
      // The server's go-ahead shows that this request holds a thread.
      Socket stalled =
          send(
              "POST /%s/do-start HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 9\r\n\r\n"
                  .formatted(TOKEN));
      assertThat(stalled.getInputStream().readNBytes(12)).asString(UTF_8).endsWith("100");
    }
    assertThat(get("/", "Host: localhost")).isEmpty();

    for (Socket socket : sockets) {
      socket.close();
    }
    String answer = "";
    for (int tries = 0; answer.isEmpty() && tries < 10_000; tries++) {
      answer = get("/" + TOKEN + "/", "Host: localhost");
    }
    assertThat(answer).startsWith("HTTP/1.1 200");
  }

  private String get(String path, String headers) throws IOException {
    return rest(send("GET " + path + " HTTP/1.1\r\n" + headers + "\r\nConnection: close\r\n\r\n"));
  }

  private Socket send(String request) throws IOException {
    Socket socket = new Socket(server.url().getHost(), server.url().getPort());
    sockets.add(socket);
    socket.setSoTimeout(50_000);
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return socket;
  }

  private static String rest(Socket socket) throws IOException {
    try (socket) {
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    } catch (SocketException reset) {
      return "";
    }
  }
}
