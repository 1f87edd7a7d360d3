package io.agentworkbench.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.server.internal.Exchanges;
import io.agentworkbench.server.internal.pages.Responses;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Serves the {@link Pages} to one person, on 127.0.0.1.
 *
 * <p>The token is the first part of every path. A cookie would also go to every other server on
 * this machine, such as one that an agent has started. It works on 64 requests at once. A client
 * has ten seconds to send its request, and six times that to take the answer.
 */
public final class LoopbackServer implements Closeable {
  private static final Pattern LOOPBACK =
      Pattern.compile("(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d{1,5})?");
  private static final Pattern TOKEN = Pattern.compile("[\\w-]{22,200}");

  /**
   * How to serve.
   *
   * @param port 0 for any free one
   * @param token 22 to 200 random letters, digits, hyphens and underscores
   * @param person the name under which replies and notes are recorded
   * @param origins the addresses of proxies that lead here, such as {@code https://me.example}
   */
  public record Settings(int port, String token, String person, List<URI> origins) {
    public Settings {
      origins = List.copyOf(origins);
      if (port < 0 || port > 65_535) {
        throw new WorkbenchException("A port is from 0 to 65535, and " + port + " is not.");
      }
      if (!TOKEN.matcher(token).matches()) {
        throw new WorkbenchException(
            "The token must be 22 to 200 letters, digits, hyphens and underscores.");
      }
      for (URI origin : origins) {
        if (!origin.toString().matches("https?://[^/?#@]+/?")) {
          throw new WorkbenchException(
              "'" + origin + "' is not an origin. Give one such as https://me.example:8443.");
        }
      }
    }

    /** Without the token. */
    @Override
    public String toString() {
      return "port " + port + " for " + person;
    }
  }

  private final Pages pages;
  private final Settings settings;
  private final Exchanges exchanges;
  private final HttpServer server;

  LoopbackServer(Desk desk, Settings settings, Duration patience) throws IOException {
    pages = Pages.of(desk);
    this.settings = settings;
    InetAddress here = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    try {
      server = HttpServer.create(new InetSocketAddress(here, settings.port()), 128);
    } catch (BindException e) {
      throw new WorkbenchException(
          "Port %d cannot be used: %s. Choose another, or 0 for any free one."
              .formatted(settings.port(), e.getMessage()),
          e);
    }
    exchanges = new Exchanges(patience);
    server.setExecutor(exchanges);
    server.createContext("/", this::serve);
    server.start();
  }

  /** Starts to serve. */
  public static LoopbackServer start(Desk desk, Settings settings) throws IOException {
    return new LoopbackServer(desk, settings, Duration.ofSeconds(10));
  }

  /** The address of the first page. It holds the token, so keep it as you would a password. */
  public URI url() {
    return URI.create(
        "http://127.0.0.1:" + server.getAddress().getPort() + "/" + settings.token() + "/");
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Pages.Response response = answer(exchange);
      byte[] body = response.body().getBytes(UTF_8);
      boolean empty = body.length == 0 || exchange.getRequestMethod().equals("HEAD");
      response.headers().forEach(exchange.getResponseHeaders()::set);
      exchange.sendResponseHeaders(response.status(), empty ? -1 : body.length);
      if (!empty) {
        exchange.getResponseBody().write(body);
      }
    }
  }

  private Pages.Response answer(HttpExchange exchange) throws IOException {
    Function<String, Optional<String>> headers =
        name -> Optional.ofNullable(exchange.getRequestHeaders().getFirst(name));
    String host = headers.apply("Host").orElse("").toLowerCase(Locale.ROOT);
    if (!LOOPBACK.matcher(host).matches()
        && settings.origins().stream().noneMatch(it -> host.equalsIgnoreCase(it.getAuthority()))) {
      return Responses.text(403, "This server is not known by that name. Give it with --origin.");
    }
    if (headers.apply("Origin").filter(origin -> !isOwn(origin, host)).isPresent()) {
      return Responses.text(403, "Other sites may not use these pages.");
    }
    String[] parts = requireNonNullElse(exchange.getRequestURI().getRawPath(), "").split("/", 3);
    if (parts.length < 2
        || !MessageDigest.isEqual(settings.token().getBytes(UTF_8), parts[1].getBytes(UTF_8))) {
      return Responses.text(403, "Open the whole address that the server printed, with its token.");
    }
    if (parts.length == 2) {
      return Responses.addingSlash(parts[1]);
    }
    byte[] body = exchange.getRequestBody().readNBytes(Pages.MAX_BODY + 1);
    exchanges.received();
    Pages.Response response =
        pages.handle(
            new Pages.Request(
                exchange.getRequestMethod(),
                parts[2],
                requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""),
                // It has been checked, and behind a proxy it need not match the host.
                name -> name.equalsIgnoreCase("Origin") ? Optional.empty() : headers.apply(name),
                new ByteArrayInputStream(body),
                settings.person()));
    exchanges.sending();
    return response;
  }

  private boolean isOwn(String origin, String host) {
    return origin.equalsIgnoreCase("http://" + host)
        || settings.origins().stream()
            .anyMatch(it -> origin.equalsIgnoreCase(it.getScheme() + "://" + it.getAuthority()));
  }

  /** Stops listening, and lets the requests that are being acted on finish. The runs go on. */
  @Override
  public void close() {
    server.stop(0);
    exchanges.close();
  }
}
