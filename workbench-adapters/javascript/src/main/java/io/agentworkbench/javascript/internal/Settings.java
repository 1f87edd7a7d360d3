package io.agentworkbench.javascript.internal;

import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.internal.files.FileTimes;
import io.agentworkbench.javascript.Scripts;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What the host allows scripts, as {@link Scripts.Builder} describes it. */
public record Settings(
    Path home,
    List<Map.Entry<String, Path>> plugins,
    Function<String, Optional<Role>> roles,
    Function<String, Optional<Workflow<?, ?>>> workflows,
    Function<String, Route> providers,
    int maxItems,
    long maxMemoryBytes,
    Duration maxComputeTime,
    Optional<Instant> confirmSince) {
  /** Whether a script's file is too new to be run unseen. Ask after reading it. */
  public boolean needsConfirmation(Path file) {
    return confirmSince.filter(since -> !FileTimes.changed(file).isBefore(since)).isPresent();
  }
}
