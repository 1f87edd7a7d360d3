package io.agentworkbench.langchain4j.internal;

import dev.langchain4j.exception.ContentFilteredException;
import dev.langchain4j.exception.RetriableException;
import dev.langchain4j.model.anthropic.internal.api.AnthropicStreamingException;
import dev.langchain4j.model.chat.Capability;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ChatRequestParameters;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.PartialResponse;
import dev.langchain4j.model.chat.response.PartialResponseContext;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import io.agentworkbench.spi.AgentContext;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;

/**
 * A streaming model as one that blocks, and hands its text to the call meanwhile.
 *
 * @param blocking whether the stream is over once the model has taken the request, as with {@link
 *     Http}
 */
record Streamed(StreamingChatModel model, AgentContext context, boolean blocking)
    implements ChatModel {
  // Once a stream has begun with 200, these come as events and no longer as a status.
  private static final Pattern PASSING =
      Pattern.compile("(?i)overloaded|api_error|server_error|rate_limit");

  @Override
  public ChatRequestParameters defaultRequestParameters() {
    return model.defaultRequestParameters();
  }

  @Override
  public Set<Capability> supportedCapabilities() {
    return model.supportedCapabilities();
  }

  @Override
  public ChatResponse chat(ChatRequest request) {
    Handler handler = new Handler();
    model.chat(request, handler);
    if (blocking) {
      handler.end.completeExceptionally(endedEarly());
    }
    try {
      return handler.end.get();
    } catch (InterruptedException e) {
      handler.end.cancel(false);
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e.getCause());
    }
  }

  private static RetriableException endedEarly() {
    return new RetriableException("its stream ended before the answer did");
  }

  private final class Handler implements StreamingChatResponseHandler {
    final CompletableFuture<ChatResponse> end = new CompletableFuture<>();
    private volatile boolean begun;

    @Override
    public void onPartialResponse(PartialResponse piece, PartialResponseContext stream) {
      if (end.isDone()) {
        stream.streamingHandle().cancel();
      } else {
        onPartialResponse(piece.text());
      }
    }

    @Override
    public void onPartialResponse(String piece) {
      if (!end.isDone()) {
        begun = true;
        context.text(piece);
      }
    }

    /**
     * A client completes a stream that was closed half-way like a whole one, but for the reason.
     */
    @Override
    public void onCompleteResponse(ChatResponse response) {
      if (response.finishReason() == null) {
        end.completeExceptionally(endedEarly());
      } else {
        end.complete(response);
      }
    }

    @Override
    public void onError(Throwable error) {
      String said =
          error instanceof AnthropicStreamingException event
              ? event.type() + ": " + event.getMessage()
              : String.valueOf(error.getMessage());
      boolean broke =
          !(error instanceof ContentFilteredException)
              && (begun || (error.getCause() == null && PASSING.matcher(said).find()));
      end.completeExceptionally(
          broke ? new RetriableException("its stream broke: " + said) : error);
    }
  }
}
