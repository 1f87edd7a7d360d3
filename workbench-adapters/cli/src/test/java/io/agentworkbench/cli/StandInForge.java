package io.agentworkbench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.agentworkbench.Shape;
import io.agentworkbench.internal.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Answers the real {@code gh} and {@code glab} on loopback, for the one repository team/app. Unlike
 * a real forge it takes any number of pull requests for a branch.
 */
final class StandInForge implements AutoCloseable {
  static final String TOKEN = "dummy-token";

  /** What becomes of a request to open one. */
  enum Opening {
    WORKS,
    FAILS,
    LOSES_ITS_ANSWER
  }

  /** With the fields of both forges. */
  final List<ObjectNode> pullRequests = new CopyOnWriteArrayList<>();

  volatile Opening opening = Opening.WORKS;
  volatile String accepted = TOKEN;
  volatile String issue = "";

  private final HttpServer server;

  StandInForge() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.start();
  }

  /**
   * A script that starts the pinned program with nothing of this machine's, and with this server as
   * its proxy for every address.
   */
  String program(CliFixture cli, String name) {
    Path real =
        Path.of(
            System.getenv()
                .getOrDefault("WORKBENCH_TOOLS", System.getProperty("workbench.root") + "/.tools"),
            "forges/bin",
            name);
    assertThat(real).as("run .ci/install.d/forges").isExecutable();
    cli.program(
        "home/.config/glab-cli/config.yml",
        "check_update: false\ntelemetry: false\nhosts:\n  gitlab.localhost:\n    api_protocol: http\n");
    return cli.program(
        "tools/" + name,
        """
        chmod 600 '%1$s/.config/glab-cli/config.yml'
        exec env -i PATH=/usr/bin:/bin HOME='%1$s' HTTP_PROXY=%2$s HTTPS_PROXY=%2$s DO_NOT_TRACK=1 \\
          GH_HOST=github.localhost GH_TOKEN=%3$s GITLAB_HOST=gitlab.localhost GITLAB_TOKEN=%3$s '%4$s' "$@"
        """
            .formatted(
                cli.home(), "http://127.0.0.1:" + server.getAddress().getPort(), TOKEN, real));
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      JsonNode request = Json.read(body.isEmpty() ? "{}" : body);
      boolean known = exchange.getRequestHeaders().values().toString().contains(accepted);
      Object answer =
          !known
              ? null
              : exchange.getRequestURI().getPath().equals("/graphql")
                  ? github(request)
                  : gitlab(exchange, request);

      byte[] bytes =
          Shape.toJson(
                  answer == null
                      ? Map.of("message", known ? "Refused" : "Bad credentials")
                      : answer)
              .toString()
              .getBytes(UTF_8);
      exchange.getResponseHeaders().add("Content-Type", "application/json");
      exchange.sendResponseHeaders(answer != null ? 200 : known ? 422 : 401, bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }

  private Object github(JsonNode request) {
    JsonNode variables = request.path("variables");
    if (!variables.path("owner").asText("team").equals("team")) {
      return null;
    }
    JsonNode input = variables.path("input");
    Object data =
        switch (request
            .path("query")
            .asText()
            .replaceFirst("(?s).*?(?:query|mutation) (\\w+).*", "$1")) {
          case "RepositoryInfo" ->
              Map.of(
                  "repository",
                  Map.of(
                      "id",
                      "R",
                      "name",
                      "app",
                      "owner",
                      Map.of("login", "team"),
                      "viewerPermission",
                      "WRITE",
                      "defaultBranchRef",
                      Map.of("name", "main")));
          case "PullRequestList" ->
              Map.of(
                  "repository",
                  Map.of(
                      "pullRequests", Map.of("nodes", of(variables.path("headBranch").asText()))));
          case "PullRequestForBranch" ->
              Map.of("repository", Map.of("pullRequests", Map.of("nodes", List.of())));
          case "PullRequestByNumber" ->
              Map.of("repository", Map.of("pullRequest", pullRequests.getFirst()));
          case "IssueByNumber" ->
              Map.of(
                  "repository",
                  Map.of(
                      "hasIssuesEnabled",
                      true,
                      "issue",
                      Map.of("__typename", "Issue", "title", "Greet people", "body", issue)));
          case "PullRequestCreate" ->
              open(
                              input.path("headRefName"),
                              input.path("baseRefName"),
                              input.path("title"),
                              input.path("body"),
                              "OPEN")
                          .put("id", "P")
                          .isEmpty()
                      || opening != Opening.WORKS
                  ? null
                  : Map.of(
                      "createPullRequest",
                      Map.of("pullRequest", pullRequests.getLast().deepCopy().retain("id", "url")));
          case "PullRequestUpdate" -> {
            pullRequests.getFirst().set("body", input.path("body"));
            yield Map.of("updatePullRequest", Map.of("__typename", "UpdatePullRequestPayload"));
          }
          default -> Map.of();
        };
    return data == null ? null : Map.of("data", data);
  }

  private Object gitlab(HttpExchange exchange, JsonNode input) {
    String path =
        exchange.getRequestURI().getPath().replaceFirst("^/api/v4(/projects/(team/app|1))?", "");
    return switch (exchange.getRequestMethod() + " " + path) {
      case "GET /user" -> Map.of("id", 1, "username", "dana");
      case "GET " ->
          Map.of(
              "id",
              1,
              "path",
              "app",
              "path_with_namespace",
              "team/app",
              "default_branch",
              "main",
              "merge_requests_enabled",
              true,
              "merge_requests_access_level",
              "enabled",
              "web_url",
              "http://gitlab.localhost/team/app",
              "http_url_to_repo",
              "http://gitlab.localhost/team/app.git");
      case "GET /issues/12" ->
          Map.of("id", 12, "iid", 12, "title", "Greet people", "description", issue);
      case "GET /merge_requests" ->
          of(exchange.getRequestURI().getQuery().replaceFirst(".*source_branch=([^&]*).*", "$1"));
      case "POST /merge_requests" -> {
        ObjectNode opened =
            open(
                    input.path("source_branch"),
                    input.path("target_branch"),
                    input.path("title"),
                    input.path("description"),
                    "opened")
                .put("id", 1);
        yield opening == Opening.WORKS ? opened : null;
      }
      case "GET /merge_requests/1" -> pullRequests.getFirst();
      case "PUT /merge_requests/1" ->
          pullRequests
              .getFirst()
              .put("body", input.path("description").asText())
              .set("description", input.path("description"));
      default -> null;
    };
  }

  private List<ObjectNode> of(String branch) {
    return pullRequests.stream()
        .filter(it -> it.path("headRefName").asText().equals(branch))
        .toList();
  }

  private ObjectNode open(
      JsonNode head, JsonNode base, JsonNode title, JsonNode body, String state) {
    int number = pullRequests.size() + 1;
    String address = "http://forge.localhost/team/app/pull/" + number;
    ObjectNode opened =
        Json.object()
            .put("number", number)
            .put("iid", number)
            .put("url", address)
            .put("web_url", address)
            .put("state", state)
            .put("created_at", "2026-01-01T00:00:00Z");
    opened.setAll(
        Map.of(
            "headRefName",
            head,
            "baseRefName",
            base,
            "title",
            title,
            "body",
            body,
            "description",
            body));
    if (opening != Opening.FAILS) {
      pullRequests.add(opened);
    }
    return opened;
  }
}
