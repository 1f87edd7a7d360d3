package io.agentworkbench.server;

import io.agentworkbench.server.internal.pages.Site;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The pages of a desk, for any HTTP server. {@link PagesServlet} mounts them in a servlet host, and
 * {@link LoopbackServer} serves them on its own. It is thread-safe.
 *
 * <p>The host authenticates: whoever reaches {@link #handle} can see and decide every run of the
 * desk. The pages refuse what other sites send, so they need no CSRF token of the host's. All their
 * links are relative, so they work below any path that ends with a slash.
 */
public final class Pages {
  /**
   * A request from a person whom the host has let in.
   *
   * @param path what follows the slash at the end of the host's prefix; empty for the first page
   * @param query as it was sent, without the question mark; empty if there is none
   * @param headers gives a header by its name, in any case
   * @param body of which at most {@link #MAX_BODY} bytes are accepted
   * @param person the name under which replies and notes are recorded
   */
  public record Request(
      String method,
      String path,
      String query,
      Function<String, Optional<String>> headers,
      InputStream body,
      String person) {}

  /** What to send back, with all of its headers. The body is to be encoded as UTF-8. */
  public record Response(int status, Map<String, String> headers, String body) {}

  /** The most bytes that a request's body may have. */
  public static final int MAX_BODY = 1 << 20;

  private final Site site;

  private Pages(Desk desk) {
    site = new Site(desk);
  }

  /** The pages of this desk. */
  public static Pages of(Desk desk) {
    return new Pages(desk);
  }

  /**
   * Answers at once: no request waits for a run.
   *
   * @throws IOException if the request's body cannot be read
   */
  public Response handle(Request request) throws IOException {
    return site.handle(request);
  }
}
