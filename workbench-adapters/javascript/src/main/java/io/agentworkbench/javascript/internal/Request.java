package io.agentworkbench.javascript.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Body;
import io.agentworkbench.run.Failure;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Steps that a script asks the engine for.
 *
 * @param key what makes it the same call on resume
 * @param onFailure what the script is to throw if the steps fail; with nothing, it gets null
 */
record Request(
    String label,
    Object key,
    Body<JsonNode> body,
    Function<List<Failure>, Optional<ScriptError>> onFailure) {}
