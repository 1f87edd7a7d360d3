package io.agentworkbench.engine.internal.interpreter;

import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.internal.text.ModelFamilies;
import io.agentworkbench.spi.Capability;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Who can do a run's work, as plain data.
 *
 * @param tools the version of each registered tool
 */
public record Roster(
    Optional<String> defaultRuntime,
    Map<String, RuntimeFacts> runtimes,
    Map<String, Role> roles,
    Map<String, String> tools,
    Map<String, ToolFacts> toolFacts) {
  /** A worker that knows no tools for agents tells of none. */
  public Roster {
    toolFacts = Objects.requireNonNullElse(toolFacts, Map.of());
  }

  /**
   * What a runtime says of itself.
   *
   * @param priced present if it never reports a cost
   */
  public record RuntimeFacts(
      Set<Capability> capabilities, Optional<String> family, Optional<PricedModels> priced) {}

  /**
   * What a call asks of whoever answers it: its role's routes, its own preference and its needs.
   */
  record Part(List<Route> routes, Route override, Set<Capability> needs) {}

  /** The routes that can take a part, in order, or why the part cannot be played. */
  record Casting(List<Route> able, Optional<String> obstacle) {}

  /** The host's role of that name, with the step's defaults where the host is silent. */
  public Role role(Role defaults) {
    Role configured = roles.get(defaults.name());
    if (configured != null) {
      return configured.over(defaults);
    }
    if (!defaults.required() || defaults.problem().isPresent()) {
      return defaults;
    }
    return Role.named(defaults.name())
        .from(defaults)
        .problem("There is no role '" + defaults.name() + "'. Add it, or correct the name.")
        .build();
  }

  /** A role's routes in the order to try them, with runtime and family filled in where known. */
  public List<Route> routes(Optional<Role> role, Route override) {
    return routes(role.map(Role::routes).orElse(List.of()), override);
  }

  Casting cast(Part part) {
    List<Route> routes = routes(part.routes, part.override);
    return new Casting(
        routes.stream().filter(route -> lacking(route, part.needs).isEmpty()).toList(),
        obstacle(routes, part.needs));
  }

  private List<Route> routes(List<Route> preferred, Route override) {
    List<Route> routes = new ArrayList<>(either(preferred, List.of(Route.any())));
    Route first = routes.getFirst();
    boolean sameRuntime =
        override.runtime().isEmpty()
            || override.runtime().equals(first.runtime().or(this::defaultRuntime));
    boolean sameModel = sameRuntime && override.model().isEmpty();
    routes.set(
        0,
        new Route(
            override.runtime().or(first::runtime),
            sameModel ? first.model() : override.model(),
            sameModel ? override.family().or(first::family) : override.family(),
            override.thinking().or(first::thinking)));
    routes.replaceAll(this::fill);
    return routes;
  }

  private Route fill(Route route) {
    Optional<String> runtime = route.runtime().or(this::defaultRuntime);
    Optional<String> family =
        route
            .family()
            .map(ModelFamilies::normalize)
            .or(
                () ->
                    route.model().isPresent()
                        ? route.model().flatMap(ModelFamilies::of)
                        : runtime
                            .map(runtimes::get)
                            .flatMap(RuntimeFacts::family)
                            .map(ModelFamilies::normalize));
    return new Route(runtime, route.model(), family, route.thinking());
  }

  public Set<Capability> capabilities(Route route) {
    Optional<String> runtime = route.runtime().isPresent() ? route.runtime() : defaultRuntime;
    RuntimeFacts facts = runtime.isPresent() ? runtimes.get(runtime.get()) : null;
    return facts == null ? Set.of() : facts.capabilities;
  }

  /** Why the cost of a call on this route would be unknown, if that is certain. */
  Optional<String> unpriced(Route route) {
    return route
        .runtime()
        .map(runtimes::get)
        .flatMap(RuntimeFacts::priced)
        .flatMap(models -> models.refusal(route));
  }

  /** Why no route can take a step with these needs, if none can. */
  Optional<String> obstacle(List<Route> routes, Set<Capability> needs) {
    for (Route route : routes) {
      if (route.runtime().isEmpty()) {
        return Optional.of(
            "there is no runtime to answer it. Add one with Workbench.builder().runtime(...).");
      }
      if (!runtimes.containsKey(route.runtime().get())) {
        return Optional.of(
            "it is routed to the unknown runtime '"
                + route.runtime().get()
                + "'. Add that runtime, or use one of: "
                + String.join(", ", new TreeSet<>(runtimes.keySet()))
                + ".");
      }
    }
    if (routes.stream().anyMatch(route -> lacking(route, needs).isEmpty())) {
      return Optional.empty();
    }
    Route first = routes.getFirst();
    return Optional.of(
        "it needs "
            + lacking(first, needs)
            + ", which the runtime '"
            + first.runtime().orElseThrow()
            + "' cannot do. Route it to one that can.");
  }

  private List<Capability> lacking(Route route, Set<Capability> needs) {
    Set<Capability> can = capabilities(route);
    return needs.stream()
        .filter(need -> !can.contains(need))
        .filter(need -> need != Capability.READ_ONLY || !can.contains(Capability.WATCHED))
        .toList();
  }

  String noSuchTool(String name) {
    return "there is no tool '"
        + name
        + "'. Register it with the host, or use one of: "
        + new TreeSet<>(tools.keySet())
        + ".";
  }

  static Set<Capability> needs(
      boolean readOnly, boolean files, boolean images, boolean tools, Optional<Role> role) {
    boolean servers = role.isPresent() && !role.get().mcpServers().isEmpty();
    boolean turns = role.isPresent() && role.get().maxTurns().isPresent();
    if (!readOnly && !files && !images && !tools && !servers && !turns) {
      return Set.of();
    }
    Set<Capability> needs = EnumSet.noneOf(Capability.class);
    if (readOnly) {
      needs.add(Capability.READ_ONLY);
    }
    if (files) {
      needs.add(Capability.FILES);
    }
    if (images) {
      needs.add(Capability.IMAGES);
    }
    if (tools) {
      needs.add(Capability.TOOLS);
    }
    if (servers) {
      needs.add(Capability.MCP_SERVERS);
    }
    if (turns) {
      needs.add(Capability.TURN_LIMIT);
    }
    return needs;
  }

  private static <T> List<T> either(List<T> preferred, List<T> fallback) {
    return preferred.isEmpty() ? fallback : preferred;
  }
}
