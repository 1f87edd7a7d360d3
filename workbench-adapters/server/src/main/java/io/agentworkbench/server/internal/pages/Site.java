package io.agentworkbench.server.internal.pages;

import static io.agentworkbench.templates.report.internal.Html.tag;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.UnknownRunException;
import io.agentworkbench.server.Desk;
import io.agentworkbench.server.Pages;
import io.agentworkbench.server.Pages.Request;
import io.agentworkbench.server.Pages.Response;
import io.agentworkbench.templates.report.internal.Frame;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks a request, and passes it to a page if it is a GET, or to an act if it is a POST. */
public final class Site {
  private static final Logger LOG = LoggerFactory.getLogger(Site.class);

  private final Home home;
  private final StartPage start;
  private final RunPages runs;
  private final Acts acts;

  public Site(Desk desk) {
    home = new Home(desk);
    start = new StartPage(desk);
    runs = new RunPages(desk);
    acts = new Acts(desk, runs);
  }

  public Response handle(Request request) throws IOException {
    boolean reads = request.method().equals("GET") || request.method().equals("HEAD");
    if (isForeign(request, reads)) {
      return Responses.text(403, "Other sites may not use these pages.");
    }
    boolean act = request.path().startsWith("do-");
    if (act ? !request.method().equals("POST") : !reads) {
      return Responses.onlyBy(act ? "POST" : "GET, HEAD");
    }
    try {
      return act ? act(request) : page(request);
    } catch (WorkbenchException e) {
      int status =
          e instanceof UnknownRunException ? 404 : e instanceof ConflictException ? 409 : 400;
      return refusal(request, status, String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      LOG.error("A request for the pages has failed.", e);
      return refusal(request, 500, "Unexpected error: " + e);
    }
  }

  /** A link from elsewhere may open a page. Nothing else from there is heard. */
  private static boolean isForeign(Request request, boolean reads) {
    Optional<String> site = request.headers().apply("Sec-Fetch-Site");
    if (site.isPresent()) {
      boolean opens =
          reads && request.headers().apply("Sec-Fetch-Mode").orElse("").equals("navigate");
      return !opens && !site.get().equals("same-origin") && !site.get().equals("none");
    }
    String host = request.headers().apply("Host").orElse("");
    return request
        .headers()
        .apply("Origin")
        .filter(origin -> !origin.replaceFirst("^https?://", "").equalsIgnoreCase(host))
        .isPresent();
  }

  private Response page(Request request) {
    Query query = Query.parse(request.query());
    String person = request.person();
    return switch (request.path()) {
      case "" -> Responses.html(200, home.page(query, person));
      case "start" -> Responses.html(200, start.page(query.get("workflow"), person));
      case "run" -> runs.run(query, person);
      case "review" -> runs.review(query, person);
      default -> refusal(request, 404, "There is no such page.");
    };
  }

  private Response act(Request request) throws IOException {
    // A form of another site cannot send this type, and its script must ask first and is refused.
    String type = request.headers().apply("Content-Type").orElse("").toLowerCase(Locale.ROOT);
    if (!type.matches("application/json\\s*(;.*)?")) {
      return refusal(request, 415, "Send JSON, as application/json.");
    }
    byte[] body = request.body().readNBytes(Pages.MAX_BODY + 1);
    if (body.length > Pages.MAX_BODY) {
      return refusal(request, 413, "That is more than 1 MiB of text. Shorten it.");
    }
    String next = acts.perform(request.path(), request.person(), body);
    return Responses.json(200, Json.object().put("next", next));
  }

  private static Response refusal(Request request, int status, String why) {
    if (request.method().equals("POST")) {
      return Responses.json(status, Json.object().put("problem", why));
    }
    // From a deeper path, the way home is longer.
    String home = "./" + "../".repeat(request.path().replaceAll("[^/]", "").length());
    String title = status == 404 ? "Not found" : "This cannot be shown";
    return Responses.html(status, notice(title, why, home, "See all runs", request.person()));
  }

  /** A page that says one thing, and leads on. */
  static String notice(String title, String text, String next, String nextName, String person) {
    return Frame.served(
        title,
        person,
        List.of(),
        tag(
            "main.narrow",
            tag(
                "section.card.form",
                tag("h1.plain", title),
                tag("p.prose", text),
                tag("p", tag("a.button", nextName).with("href", next)))));
  }
}
