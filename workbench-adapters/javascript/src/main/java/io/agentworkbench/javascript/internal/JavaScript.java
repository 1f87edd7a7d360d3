package io.agentworkbench.javascript.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.agentworkbench.Script;
import io.agentworkbench.ScriptContext;
import io.agentworkbench.Shape;
import java.util.Optional;
import java.util.function.Consumer;

/** A script as the engine sees it. */
public final class JavaScript implements Script<JsonNode, JsonNode> {
  /**
   * What a script inherits from the one that calls it.
   *
   * @param hasArgs tells {@code null} from {@code undefined}
   * @param spent the output tokens that the caller had seen spent
   * @param onThrow gets the error that ends the script, for the caller to throw in turn
   */
  record Caller(boolean hasArgs, long spent, Consumer<ScriptError> onThrow) {}

  private final Source source;
  private final Settings settings;
  private final Optional<Caller> caller;

  JavaScript(Source source, Settings settings, Optional<Caller> caller) {
    this.source = source;
    this.settings = settings;
    this.caller = caller;
  }

  public static JavaScript topLevel(Source source, Settings settings) {
    return new JavaScript(source, settings, Optional.empty());
  }

  @Override
  public String version() {
    return source.digest();
  }

  @Override
  public Shape<JsonNode> output() {
    return Shape.json();
  }

  @Override
  public boolean pure() {
    return true;
  }

  @Override
  public JsonNode run(JsonNode args, ScriptContext context) throws InterruptedException {
    boolean hasArgs = caller.map(Caller::hasArgs).orElse(!args.isNull());
    try (Sandbox sandbox = new Sandbox(source.file(), settings)) {
      return new EventLoop(source, settings, caller, context, sandbox)
          .run(hasArgs ? args : MissingNode.getInstance());
    }
  }
}
