package io.agentworkbench.spi;

import java.util.Optional;

/**
 * What a model is to be told of its request.
 *
 * @param reused whether the text is the result of an earlier call, whose effect was not repeated
 */
public record ToolResult(ToolRequest request, String text, boolean error, boolean reused) {
  /** One that is not reused. */
  public ToolResult(ToolRequest request, String text, boolean error) {
    this(request, text, error, false);
  }

  /** What to tell the model besides. It stands apart, since a program may parse the text. */
  public Optional<String> remark() {
    return reused
        ? Optional.of("This had already been done, and has not been done again.")
        : Optional.empty();
  }
}
