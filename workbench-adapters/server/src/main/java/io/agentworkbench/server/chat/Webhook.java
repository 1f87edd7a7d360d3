package io.agentworkbench.server.chat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.server.chat.internal.Loop;
import io.agentworkbench.server.chat.internal.Memory;
import io.agentworkbench.server.chat.internal.News;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Posts a JSON object for each question of a store's runs, and for each run that ends from its
 * first start on. A post is repeated until it is answered with a 2xx, also after a restart.
 *
 * <p>The fields are {@code id}, which is the same in a repeat, {@code event} ("question" or
 * "ended"), {@code runId}, {@code workflow}, {@code status} and {@code text}, and for a question
 * {@code questionId} and {@code question}. Chat services read {@code text} as markup, so it has no
 * words of users or agents.
 */
public final class Webhook implements Closeable {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private final URI address;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Loop loop;

  private final Memory memory;

  private Webhook(URI address, WorkbenchClient runs, Memory memory, Consumer<String> problems) {
    this.memory = memory;
    News news = new News(runs, memory, any -> Optional.empty());
    this.address = address;
    loop =
        new Loop(
            "webhook",
            Duration.ofSeconds(2),
            () -> news.tell(news.runs(RunQuery.all()), this::post),
            problems);
  }

  /**
   * Starts it on a thread of its own.
   *
   * @param url often a secret itself, so no message repeats it
   * @param file keeps what has been posted
   * @param problems takes word of failures
   * @throws io.agentworkbench.run.ConflictException if another webhook is using the file
   */
  public static Webhook start(
      String url, WorkbenchClient runs, Path file, Consumer<String> problems) {
    URI address;
    try {
      address = HttpRequest.newBuilder(URI.create(url.strip())).build().uri();
    } catch (IllegalArgumentException quotesTheAddress) {
      throw new WorkbenchException("The webhook's address is no http or https URL. Correct it.");
    }
    return new Webhook(address, runs, Memory.open(file), problems);
  }

  private void post(String id, RunResult<?> run, Optional<Question> question)
      throws IOException, InterruptedException {
    String state =
        question
            .map(it -> it.approval() ? "waits for an approval" : "waits for an answer")
            .orElse("has ended: " + News.ending(run));
    ObjectNode body =
        Json.object()
            .put("id", id)
            .put("event", question.isPresent() ? "question" : "ended")
            .put("runId", run.runId())
            .put("workflow", run.workflow())
            .put("status", run.status().name())
            .put("text", "Run " + run.runId() + " " + state + ".");
    question.ifPresent(
        it ->
            body.put("questionId", it.id()).put("question", PlainText.head(it.text(), 2000, "…")));
    HttpRequest request =
        HttpRequest.newBuilder(address)
            .timeout(PATIENCE)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(body.toString()))
            .build();
    int status;
    try {
      // Closed unread, since a body that never ends would hold up every later post.
      var response = http.send(request, HttpResponse.BodyHandlers.ofInputStream());
      response.body().close();
      status = response.statusCode();
    } catch (IOException mayQuoteTheAddress) {
      throw new IOException(
          "The webhook cannot be reached (%s)."
              .formatted(mayQuoteTheAddress.getClass().getSimpleName()));
    }
    if (status / 100 != 2) {
      throw new IOException("The webhook answered with HTTP " + status + ".");
    }
  }

  /** Stops posting. */
  @Override
  public void close() {
    Loop.stop(loop);
    http.shutdownNow();
    memory.close();
  }
}
