package io.agentworkbench.cli.internal;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.terminal.Shell;
import io.agentworkbench.temporal.TemporalSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Points a command at the runs of a Temporal cluster, in place of the run store. */
public final class ClusterOptions {
  @Option(
      names = "--temporal",
      paramLabel = "ADDRESS",
      scope = ScopeType.INHERIT,
      description = "Use the runs of the Temporal server at host:port.")
  @Nullable String address;

  @Option(names = "--namespace", paramLabel = "NAME", scope = ScopeType.INHERIT, hidden = true)
  @Nullable String namespace;

  @Option(names = "--task-queue", paramLabel = "NAME", scope = ScopeType.INHERIT, hidden = true)
  @Nullable String taskQueue;

  @Option(names = "--tls", scope = ScopeType.INHERIT, hidden = true)
  @Nullable Boolean tls;

  @Option(names = "--tls-ca-path", paramLabel = "FILE", scope = ScopeType.INHERIT, hidden = true)
  @Nullable Path authority;

  @Option(names = "--tls-cert-path", paramLabel = "FILE", scope = ScopeType.INHERIT, hidden = true)
  @Nullable Path certificate;

  @Option(names = "--tls-key-path", paramLabel = "FILE", scope = ScopeType.INHERIT, hidden = true)
  @Nullable Path key;

  /** Those that were given, each as {@code --name=value}. */
  List<String> arguments() {
    List<String> given =
        Stream.of(
                written("--temporal", address),
                written("--namespace", namespace),
                written("--task-queue", taskQueue),
                written("--tls", tls),
                written("--tls-ca-path", authority),
                written("--tls-cert-path", certificate),
                written("--tls-key-path", key))
            .flatMap(Optional::stream)
            .toList();
    if (address == null && !given.isEmpty()) {
      throw new WorkbenchException(
          "--namespace, --task-queue and the --tls options need --temporal ADDRESS.");
    }
    if ((certificate == null) != (key == null)) {
      throw new WorkbenchException("--tls-cert-path and --tls-key-path go together. Give both.");
    }
    if (Boolean.FALSE.equals(tls) && (authority != null || certificate != null)) {
      throw new WorkbenchException("--tls=false contradicts the other --tls options. Keep one.");
    }
    return given;
  }

  private static Optional<String> written(String name, @Nullable Object value) {
    return Optional.ofNullable(value).map(given -> name + "=" + given);
  }

  /**
   * An API key is no option, since those show in the list of processes and in suggested commands.
   */
  TemporalSettings settings(Path state, Shell shell) {
    TemporalSettings settings =
        TemporalSettings.at(requireNonNull(address)).state(state.resolve("temporal"));
    Optional.ofNullable(namespace).ifPresent(settings::namespace);
    Optional.ofNullable(taskQueue).ifPresent(settings::taskQueue);
    if (Boolean.TRUE.equals(tls)) {
      settings.tls();
    }
    Optional.ofNullable(authority).ifPresent(settings::trusting);
    if (certificate != null && key != null) {
      settings.certificate(certificate, key);
    }
    if (!Boolean.FALSE.equals(tls)) {
      shell.variable("TEMPORAL_API_KEY").map(String::strip).ifPresent(settings::apiKey);
    }
    return settings;
  }
}
