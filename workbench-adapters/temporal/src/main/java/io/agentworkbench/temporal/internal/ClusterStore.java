package io.agentworkbench.temporal.internal;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.RunStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A cluster's runs, to read and delete.
 *
 * @param done is given each request's connection afterwards
 */
public record ClusterStore(Supplier<Cluster> connection, Consumer<Cluster> done)
    implements RunStore {
  @Override
  public boolean held(String runId) {
    return ask(cluster -> cluster.open(runId) && cluster.page(runId, Long.MAX_VALUE).busy());
  }

  @Override
  public List<String> runs() {
    return ask(Cluster::runIds);
  }

  @Override
  public List<RunEvent> read(String runId, long after) {
    return ask(cluster -> cluster.events(runId, after));
  }

  @Override
  public Map<String, String> posts(String runId) {
    return Map.of();
  }

  @Override
  public Path folder(String runId) {
    return ask(cluster -> cluster.folders().make(runId));
  }

  @Override
  public void delete(String runId) {
    if (held(runId)) {
      throw new ConflictException("Run '" + runId + "' is at work. Cancel it before deleting it.");
    }
    ask(
        cluster -> {
          cluster.delete(runId);
          return true;
        });
  }

  @Override
  public Journal create(String runId) {
    throw readOnly();
  }

  @Override
  public Journal open(String runId) {
    throw readOnly();
  }

  @Override
  public boolean post(String runId, String key, String text) {
    throw readOnly();
  }

  @Override
  public void removePost(String runId, String key) {
    throw readOnly();
  }

  private <T> T ask(Function<Cluster, T> request) {
    Cluster cluster = connection.get();
    try {
      return request.apply(cluster);
    } finally {
      done.accept(cluster);
    }
  }

  private static WorkbenchException readOnly() {
    return new WorkbenchException(
        "Runs on Temporal are started, answered and cancelled through a TemporalWorkbench.");
  }
}
