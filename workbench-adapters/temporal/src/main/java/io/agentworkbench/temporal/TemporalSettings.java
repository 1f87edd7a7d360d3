package io.agentworkbench.temporal;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.spi.ArtifactStore;
import io.agentworkbench.temporal.internal.Cluster;
import io.agentworkbench.temporal.internal.Endpoint;
import io.agentworkbench.temporal.internal.Wire;
import io.temporal.serviceclient.WorkflowServiceStubs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Where the cluster is, and how runs use it. Clients and workers must agree on the artifact store.
 */
public final class TemporalSettings {
  private final Supplier<WorkflowServiceStubs> service;
  private final Optional<Endpoint> endpoint;
  private String namespace = "default";
  private String taskQueue = "workbench";
  private Path state = RunStores.defaultFolder().resolve("temporal");
  private Optional<ArtifactStore> artifacts = Optional.empty();
  private final Map<String, String> runtimeQueues = new TreeMap<>();
  private int concurrency;
  private Duration heartbeatTimeout = Duration.ofSeconds(30);
  private Duration checkoutTimeout = Duration.ofMinutes(5);
  private int historyLimit = 4_000;

  private TemporalSettings(Supplier<WorkflowServiceStubs> service, Optional<Endpoint> endpoint) {
    this.service = service;
    this.endpoint = endpoint;
  }

  /** A server at "host:port", without TLS unless that is set. */
  public static TemporalSettings at(String address) {
    Endpoint endpoint = new Endpoint(address);
    return new TemporalSettings(endpoint::connect, Optional.of(endpoint));
  }

  /** A connection of your own, with its own TLS and credentials. You close it. */
  public static TemporalSettings using(WorkflowServiceStubs service) {
    return new TemporalSettings(() -> service, Optional.empty());
  }

  /** Connects with TLS, trusting the authorities that the JVM does. */
  public TemporalSettings tls() {
    endpoint().useTls();
    return this;
  }

  /** Connects with TLS, trusting only the certificates in this PEM file. */
  public TemporalSettings trusting(Path certificates) {
    endpoint().trust(certificates);
    return this;
  }

  /** Connects with mutual TLS. Both are PEM files, the key in unencrypted PKCS #8. */
  public TemporalSettings certificate(Path certificate, Path key) {
    endpoint().certificate(certificate, key);
    return this;
  }

  /** Connects with TLS and sends this key, as Temporal Cloud takes it. */
  public TemporalSettings apiKey(String key) {
    endpoint().apiKey(key);
    return this;
  }

  private Endpoint endpoint() {
    return endpoint.orElseThrow(
        () ->
            new WorkbenchException(
                "A connection of your own brings its own TLS and credentials. Set them there, or begin with TemporalSettings.at(...)."));
  }

  /** "default" unless set. */
  public TemporalSettings namespace(String namespace) {
    this.namespace = namespace;
    return this;
  }

  /** The queue that runs are sent to and workers serve; "workbench" unless set. */
  public TemporalSettings taskQueue(String taskQueue) {
    this.taskQueue = taskQueue;
    return this;
  }

  /** Where a worker keeps each run's files, such as the copy of uncommitted work. */
  public TemporalSettings state(Path folder) {
    state = folder;
    return this;
  }

  /**
   * Holds artifacts and large values. By default it is the state folder, which all must then share.
   */
  public TemporalSettings artifacts(ArtifactStore store) {
    artifacts = Optional.of(store);
    return this;
  }

  /** For clients: calls to this runtime go to the workers of another task queue. */
  public TemporalSettings runtimeQueue(String runtime, String queue) {
    runtimeQueues.put(runtime, queue);
    return this;
  }

  /**
   * For clients: how many agents one run has at once, up to 1,000. By default, as many as one
   * worker runs.
   */
  public TemporalSettings concurrency(int agents) {
    if (agents < 1 || agents > Wire.MOST_PENDING) {
      throw new WorkbenchException(
          "A run on Temporal can have 1 to "
              + Wire.MOST_PENDING
              + " agents at once, not "
              + agents
              + ".");
    }
    concurrency = agents;
    return this;
  }

  /**
   * For clients: how long a worker may be silent before its calls count as lost; 30 s unless set.
   */
  public TemporalSettings heartbeatTimeout(Duration timeout) {
    heartbeatTimeout = timeout;
    return this;
  }

  /** For clients: how long a run waits for a worker that has its checkout; 5 minutes unless set. */
  public TemporalSettings checkoutTimeout(Duration timeout) {
    checkoutTimeout = timeout;
    return this;
  }

  /**
   * For clients: the history length at which a run continues as a new execution; 4,000 unless set.
   */
  public TemporalSettings historyLimit(int events) {
    historyLimit = events;
    return this;
  }

  Cluster connect() {
    Path folder = state.toAbsolutePath();
    return new Cluster(
        service.get(), endpoint.isPresent(), namespace, taskQueue, folder, artifacts);
  }

  Wire.Tuning tuning() {
    return new Wire.Tuning(
        Map.copyOf(runtimeQueues), concurrency, heartbeatTimeout, checkoutTimeout, historyLimit);
  }
}
