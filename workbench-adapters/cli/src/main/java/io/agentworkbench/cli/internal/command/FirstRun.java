package io.agentworkbench.cli.internal.command;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.cli.internal.DoctorCheck.Finding;
import io.agentworkbench.cli.internal.DoctorCheck.Health;
import io.agentworkbench.cli.internal.Engines;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The commands that lead from what {@code doctor} found to a run that passes. */
final class FirstRun {
  /** A command to copy, and the accounts that it spends from. */
  record Step(String purpose, String command, String paidBy) {
    String inWords() {
      return "%s:\n  Paid by %s.\n  %s".formatted(purpose, paidBy, command);
    }
  }

  private FirstRun() {}

  /** None while something is broken that another runtime would not mend. */
  static List<Step> steps(Setup setup, Collection<Finding> findings) {
    if (findings.stream()
        .anyMatch(it -> it.health() == Health.BROKEN && !it.kind().matches("runtime|role"))) {
      return List.of();
    }
    Map<String, String> accounts = new LinkedHashMap<>();
    findings.stream()
        .filter(it -> it.kind().equals(RuntimeCheck.ACCOUNT))
        .forEach(it -> accounts.put(it.name(), it.detail()));
    Map<String, AgentRuntime> runtimes = Engines.runtimes(setup);
    String standard = Engines.defaultRuntime(setup);
    Stream<String> others =
        accounts.keySet().stream()
            .sorted(
                Comparator.comparing(
                    name -> RuntimeCheck.UNKNOWN_ACCOUNT.equals(accounts.get(name))));
    Optional<String> chosen =
        Stream.concat(Stream.of(standard), others)
            .filter(accounts::containsKey)
            .filter(
                name ->
                    Stream.ofNullable(runtimes.get(name))
                        .anyMatch(it -> it.capabilities().contains(Capability.FILES)))
            .findFirst();
    if (chosen.isEmpty()) {
      return List.of(
          new Step(
              "No agent program is usable yet. Until one is, watch scripted agents",
              setup.command("demo"),
              "nobody"));
    }
    String runtime = chosen.get();
    List<Step> steps = new ArrayList<>();
    // The sample has a configuration of its own, so this project's settings do not reach it.
    if (!runtime.equals("exec")
        && setup.config().runtimes().stream().noneMatch(it -> it.name().equals(runtime))) {
      steps.add(
          new Step(
              "A first run, on a sample repository",
              setup.command("demo", "--runtime", runtime),
              payers(Stream.of(runtime), accounts)));
    }
    steps.add(task(setup, runtime, accounts));
    return steps;
  }

  private static Step task(Setup setup, String runtime, Map<String, String> accounts) {
    List<String> routed =
        Engines.roles(setup, List.of()).stream()
            .flatMap(role -> role.routes().stream())
            .flatMap(route -> route.runtime().stream())
            .toList();
    List<String> words = new ArrayList<>(List.of("run", "develop", "--goal", "YOUR TASK"));
    setup.givenDir().ifPresent(dir -> words.add("--dir=" + dir));
    words.addAll(setup.remembered());
    if (setup.checks().isEmpty()) {
      words.addAll(List.of("--check", "YOUR TEST COMMAND"));
    }
    if (!runtime.equals(Engines.defaultRuntime(setup))) {
      words.addAll(List.of("--runtime", runtime));
    }
    boolean alone = setup.config().role("reviewer").filter(it -> !it.routes().isEmpty()).isEmpty();
    if (alone) {
      words.add("--allow-same-family");
    }
    return new Step(
        "A task in this project" + (alone ? ", reviewed by the same family of models" : ""),
        setup.command(words.toArray(String[]::new)),
        payers(Stream.concat(Stream.of(runtime), routed.stream()), accounts));
  }

  private static String payers(Stream<String> runtimes, Map<String, String> accounts) {
    return runtimes
        .map(accounts::get)
        .flatMap(Stream::ofNullable)
        .distinct()
        .collect(joining("; and by "));
  }
}
