package io.agentworkbench.testing.internal;

import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one run left, all in memory.
 *
 * @param files the workspace at the end, if there was one
 * @param takes the scripted calls, in the order in which they were made
 * @param folder where its files were
 */
public record RunOutcome<O>(
    Outline outline,
    RunResult<O> result,
    List<RunEvent> events,
    List<AgentRequest> requests,
    Map<String, String> artifacts,
    Optional<Map<String, String>> files,
    List<ScriptedChoice> takes,
    Path folder) {
  public Duration elapsed() {
    return Duration.between(result.started(), result.updated());
  }

  /** An error with this message, and then the run as a tree. */
  public AssertionError failure(String message, @Nullable Throwable cause) {
    return new AssertionError(Wording.plain(message) + "\n\n" + RunTree.of(this), cause);
  }

  <E extends Event> Stream<E> all(Class<E> type) {
    return events.stream().map(RunEvent::event).filter(type::isInstance).map(type::cast);
  }
}
