package io.agentworkbench.server.internal.pages;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import io.agentworkbench.server.Pages.Response;
import io.agentworkbench.templates.report.internal.Frame;
import java.util.Map;

/**
 * Every answer, with the headers that keep it from being stored, framed or named to other sites.
 */
public final class Responses {
  private static final Map<String, String> ALWAYS =
      Map.of(
          "Content-Security-Policy", Frame.SERVED.policy() + "; frame-ancestors 'none'",
          "Cache-Control", "no-store",
          "Referrer-Policy", "no-referrer",
          "X-Content-Type-Options", "nosniff",
          "Cross-Origin-Opener-Policy", "same-origin",
          "Cross-Origin-Resource-Policy", "same-origin");

  static final Response UNCHANGED = new Response(204, ALWAYS, "");

  private Responses() {}

  public static Response text(int status, String text) {
    return with(status, "Content-Type", "text/plain; charset=utf-8", text + "\n");
  }

  /** Leads from a path to the folder of that name, against which the links are relative. */
  public static Response addingSlash(String path) {
    return with(302, "Location", "./" + path.substring(path.lastIndexOf('/') + 1) + "/", "");
  }

  static Response html(int status, String page) {
    return with(status, "Content-Type", "text/html; charset=utf-8", page);
  }

  static Response json(int status, JsonNode value) {
    return with(status, "Content-Type", "application/json; charset=utf-8", value.toString());
  }

  static Response onlyBy(String methods) {
    return with(405, "Allow", methods, "");
  }

  private static Response with(int status, String header, String value, String body) {
    return new Response(
        status,
        ImmutableMap.<String, String>builder().putAll(ALWAYS).put(header, value).buildOrThrow(),
        body);
  }
}
