package io.agentworkbench.templates.report.internal;

import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.workspace.FileChange;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** All that a page is made from. */
public record PageData(
    RunResult<?> run,
    List<RunEvent> events,
    Instant now,
    String summary,
    List<Command> commands,
    Optional<Supplier<List<FileChange>>> changes,
    Optional<Function<String, byte[]>> artifacts,
    Optional<Duration> refresh,
    Optional<Live> live) {
  /** A command line, and what it is for. */
  public record Command(String purpose, String line) {}
}
