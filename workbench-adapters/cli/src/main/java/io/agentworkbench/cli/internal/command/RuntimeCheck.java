package io.agentworkbench.cli.internal.command;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import com.google.common.collect.Maps;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.cli.internal.DoctorCheck;
import io.agentworkbench.cli.internal.Engines;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.templates.config.ProjectConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Examines every runtime, and whether each role has a route that leads to a usable one. */
@AutoService(DoctorCheck.class)
public final class RuntimeCheck implements DoctorCheck {
  /** The kind of finding that says who pays for a usable runtime. */
  static final String ACCOUNT = "account";

  static final String UNKNOWN_ACCOUNT = "an account that the runtime does not name";

  @Override
  public List<Finding> examine(Setup setup) {
    Map<String, AgentRuntime> runtimes = Engines.runtimes(setup);
    String standard = Engines.defaultRuntime(setup);
    Map<String, List<String>> problems = ask(runtimes, RuntimeCheck::diagnose);
    List<Finding> findings = new ArrayList<>();
    if (!runtimes.containsKey(standard)) {
      String remedy =
          "is the default, but unknown. Use one of: " + String.join(", ", runtimes.keySet());
      findings.add(new Finding("runtime", standard, Health.BROKEN, remedy + "."));
    }
    runtimes.forEach(
        (name, runtime) ->
            findings.add(
                runtime(name, runtime, name.equals(standard), requireNonNull(problems.get(name)))));
    ask(
            Maps.filterKeys(runtimes, name -> requireNonNull(problems.get(name)).isEmpty()),
            AgentRuntime::account)
        .forEach(
            (name, account) ->
                findings.add(
                    new Finding(ACCOUNT, name, Health.OK, account.orElse(UNKNOWN_ACCOUNT))));
    // A role that cannot be loaded is listed with its file.
    Engines.roles(setup, List.of()).stream()
        .filter(role -> role.problem().isEmpty())
        .forEach(role -> findings.add(role(role, standard, runtimes, problems)));
    return findings;
  }

  /** Side by side, as each may start a program to ask for its version. */
  private static <T> Map<String, T> ask(
      Map<String, AgentRuntime> runtimes, Function<AgentRuntime, T> question) {
    Map<String, CompletableFuture<T>> pending = new TreeMap<>();
    runtimes.forEach(
        (name, runtime) ->
            pending.put(
                name,
                CompletableFuture.supplyAsync(
                    () -> question.apply(runtime), Thread::startVirtualThread)));
    return new TreeMap<>(Maps.transformValues(pending, CompletableFuture::join));
  }

  private static List<String> diagnose(AgentRuntime runtime) {
    try {
      return runtime.diagnose();
    } catch (RuntimeException e) {
      return List.of(
          e instanceof WorkbenchException ? String.valueOf(e.getMessage()) : e.toString());
    }
  }

  private static Finding runtime(
      String name, AgentRuntime runtime, boolean standard, List<String> problems) {
    if (problems.isEmpty()) {
      String can =
          runtime.capabilities().stream().sorted().map(PlainText::words).collect(joining(", "));
      String detail =
          (standard ? "the default; " : "") + (can.isEmpty() ? "text only" : "supports " + can);
      return new Finding(
          "runtime",
          name,
          Health.OK,
          runtime.notes().stream().map(note -> "\n" + note).collect(joining("", detail, "")));
    }
    String detail = String.join("\n", problems);
    return standard
        ? new Finding(
            "runtime",
            name,
            Health.BROKEN,
            detail
                + "\nIt is the default; --runtime or 'runtime:' in "
                + ProjectConfig.PATH
                + " picks another.")
        : new Finding("runtime", name, Health.UNAVAILABLE, detail);
  }

  private static Finding role(
      Role role,
      String standard,
      Map<String, AgentRuntime> runtimes,
      Map<String, List<String>> problems) {
    boolean refused = false;
    StringJoiner detail = new StringJoiner(", then ");
    boolean usable = false;
    boolean unknown = false;
    for (Route route : role.routes().isEmpty() ? List.of(Route.any()) : role.routes()) {
      String runtime = route.runtime().orElse(standard);
      List<String> wrong = problems.get(runtime);
      String state =
          wrong == null
              ? " (no such runtime: correct the name)"
              : wrong.isEmpty() ? "" : " (not usable: see that runtime)";
      Optional<String> refusal =
          Optional.ofNullable(runtimes.get(runtime)).flatMap(it -> it.refusal(role));
      detail.add(
          route.model().map(model -> model + " on ").orElse("")
              + runtime
              + state
              + refusal.map(why -> " (which " + why + ")").orElse(""));
      usable |= state.isEmpty() && refusal.isEmpty();
      refused |= state.isEmpty() && refusal.isPresent();
      unknown |= wrong == null;
    }
    // A role that was written for another program troubles only the runs that name it.
    Health health =
        unknown ? Health.BROKEN : usable ? Health.OK : refused ? Health.UNAVAILABLE : Health.BROKEN;
    return new Finding("role", role.name(), health, detail.toString());
  }
}
