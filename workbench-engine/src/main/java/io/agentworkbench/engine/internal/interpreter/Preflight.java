package io.agentworkbench.engine.internal.interpreter;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.internal.dsl.Definition;
import io.agentworkbench.internal.graph.CriticOp;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Node;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.graph.Scope;
import io.agentworkbench.run.Limits;
import io.agentworkbench.spi.Capability;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Holds a graph against the host's runtimes, tools and limits, before anything is spent. */
public final class Preflight {
  /** The runtimes' own say on roles, which only a process that has the runtimes can give. */
  @FunctionalInterface
  public interface Refusals {
    Optional<String> of(Route route, Role role);
  }

  private final Roster roster;
  private final Refusals refusals;
  private final List<DefinitionException.Problem> refused = new ArrayList<>();
  private final Limits limits;
  private final List<DefinitionException.Problem> problems = new ArrayList<>();
  private final Set<Scope> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<Roster.Part, Roster.Casting> castings = new HashMap<>();
  private final Map<String, JsonNode> signals = new HashMap<>();
  private boolean writes;

  private Preflight(Roster roster, Limits limits, Refusals refusals) {
    this.refusals = refusals;
    this.roster = roster;
    this.limits = limits;
  }

  /**
   * Checks a workflow and those that it is known to call.
   *
   * @return whether it may change the working tree
   * @throws DefinitionException listing what this host cannot run
   */
  public static boolean check(
      Workflow<?, ?> workflow, Roster roster, Limits limits, Refusals refusals) {
    Preflight preflight = new Preflight(roster, limits, refusals);
    preflight.visit(Definition.graphOf(workflow).root(), "");
    preflight.problems.addAll(preflight.refused);
    if (!preflight.problems.isEmpty()) {
      throw new DefinitionException(workflow.name(), preflight.problems);
    }
    return preflight.writes;
  }

  /** The same where the runtimes are out of reach. They are still asked before each call. */
  public static boolean check(Workflow<?, ?> workflow, Roster roster, Limits limits) {
    return check(workflow, roster, limits, (route, role) -> Optional.empty());
  }

  /** The steps whose roles all their runtimes refuse. */
  public static List<DefinitionException.Problem> refused(
      Workflow<?, ?> workflow, Roster roster, Refusals refusals) {
    Preflight preflight = new Preflight(roster, Limits.defaults(), refusals);
    preflight.visit(Definition.graphOf(workflow).root(), "");
    return List.copyOf(preflight.refused);
  }

  static Optional<String> unplayable(Optional<Role> role) {
    return role.flatMap(
        played ->
            played
                .problem()
                .map(problem -> "its role '" + played.name() + "' cannot be loaded: " + problem));
  }

  static Optional<String> roleProblem(Op.Agent agent, Optional<Role> role) {
    return role.filter(
            played ->
                (played.readOnly() || played.ownWorktree())
                    && (agent.mayWrite() != null || knownToHaveAny(agent.produces())))
        .map(
            played ->
                "it names files to write, but its role '"
                    + played.name()
                    + (played.readOnly()
                        ? "' is read-only. Give it another role, or let that one write."
                        : "' works in a worktree of its own. Give it another role, or take that one's 'isolation' away."));
  }

  static Optional<String> retriesProblem(Op.Critics critics, Limits limits) {
    return critics.retries() == null || critics.retries() <= limits.maxStepRetries()
        ? Optional.empty()
        : Optional.of(
            "it asks for "
                + critics.retries()
                + " retries, and the host allows "
                + limits.maxStepRetries()
                + ". Ask for fewer, or raise maxStepRetries.");
  }

  private void visit(Scope scope, String prefix) {
    if (!seen.add(scope)) {
      return;
    }
    for (Node node : scope.nodes()) {
      String path = prefix + node.id();
      inspect(
          node.op(),
          path,
          message -> problems.add(new DefinitionException.Problem(path, node.source(), message)));
      refusals(node.op())
          .forEach(
              message ->
                  refused.add(new DefinitionException.Problem(path, node.source(), message)));
      node.op().bodies().values().forEach(body -> visit(body, path + "/"));
    }
  }

  private void inspect(Op op, String path, Consumer<String> problem) {
    inspect(op.critics(), problem);
    switch (op) {
      case Op.Agent agent -> inspect(agent, problem);
      case Op.Command command -> writes |= !command.work().check();
      case Op.Task task -> {
        writes |= task.work().namesWrites();
        Schemas.problem(task.output()).ifPresent(problem);
        if (task.action() == null && !roster.tools().containsKey(task.name())) {
          problem.accept(roster.noSuchTool(task.name()));
        }
      }
      case Op.Ask ask when ask.shape() != null ->
          Schemas.problem(requireNonNull(ask.shape())).ifPresent(problem);
      case Op.Receive receive ->
          Schemas.problem(receive.shape()).or(() -> secondType(receive)).ifPresent(problem);
      case Op.Save save -> writes |= save.inWorkspace();
      case Op.Call call when call.workflow() instanceof Expr.Constant fixed ->
          visit(Definition.graphOf((Workflow<?, ?>) fixed.value()).root(), path + "/");
      default ->
          writes |= op instanceof Op.Call || op instanceof Op.Run || op instanceof Op.Integrate;
    }
  }

  private Optional<String> secondType(Op.Receive receive) {
    JsonNode schema = Schemas.of(receive.shape()).json();
    return schema.equals(signals.computeIfAbsent(receive.name(), name -> schema))
        ? Optional.empty()
        : Optional.of(
            "an earlier step takes the signal '%s' as another type. Give both the same, or rename one signal."
                .formatted(receive.name()));
  }

  private void inspect(Op.Agent agent, Consumer<String> problem) {
    Schemas.problem(agent.output()).ifPresent(problem);
    if (!agent.roles().isEmpty()) {
      agent.roles().forEach(role -> inspect(agent, Optional.of(roster.role(role)), problem));
    } else if (agent.roleName() == null) {
      inspect(agent, Optional.empty(), problem);
    } else {
      // Its role is checked at the call.
      writes |= !agent.readOnly();
      Toolbox.of(roster, agent.tools(), Optional.empty(), agent.readOnly(), problem);
    }
  }

  private void inspect(Op.Agent agent, Optional<Role> role, Consumer<String> problem) {
    boolean readOnly = agent.readOnly() || role.filter(Role::readOnly).isPresent();
    writes |= !readOnly;
    roleProblem(agent, role).or(() -> unplayable(role)).ifPresent(problem);

    Toolbox toolbox = Toolbox.of(roster, agent.tools(), role, readOnly, problem);
    Set<Capability> needs =
        Roster.needs(
            readOnly,
            agent.mayWrite() != null || knownToHaveAny(agent.produces()),
            knownToHaveAny(agent.images()),
            !toolbox.tools().isEmpty(),
            role);
    castings
        .computeIfAbsent(
            new Roster.Part(role.map(Role::routes).orElse(List.of()), agent.route(), needs),
            roster::cast)
        .obstacle()
        .ifPresent(problem);
  }

  private void inspect(Op.Critics critics, Consumer<String> problem) {
    retriesProblem(critics, limits).ifPresent(problem);
    for (CriticOp critic : critics.all()) {
      if (critic instanceof CriticOp.Agent judge) {
        Consumer<String> obstacle = why -> problem.accept("its critic cannot run: " + why);
        Optional<Role> role = Optional.of(roster.role(judge.role()));
        boolean tools = !Toolbox.of(roster, Op.Tools.NONE, role, true, obstacle).tools().isEmpty();
        roster
            .obstacle(
                roster.routes(role, Route.any()), Roster.needs(true, false, false, tools, role))
            .or(() -> unplayable(role))
            .ifPresent(obstacle);
      }
    }
  }

  private List<String> refusals(Op op) {
    List<String> found = new ArrayList<>();
    if (op instanceof Op.Agent agent) {
      agent
          .roles()
          .forEach(role -> refusal(role, agent.route(), agent.readOnly()).ifPresent(found::add));
    }
    for (CriticOp critic : op.critics().all()) {
      if (critic instanceof CriticOp.Agent judge) {
        refusal(judge.role(), Route.any(), true)
            .ifPresent(why -> found.add("its critic cannot run: " + why));
      }
    }
    return found;
  }

  /** The first route's refusal, if no route takes the role. */
  private Optional<String> refusal(Role defaults, Route override, boolean readOnly) {
    Role configured = roster.role(defaults);
    Role role =
        Role.named(configured.name())
            .from(configured)
            .readOnly(readOnly || configured.readOnly())
            .build();
    List<Optional<String>> answers =
        roster.routes(Optional.of(role), override).stream()
            .map(route -> refusals.of(route, role))
            .toList();
    return answers.stream().allMatch(Optional::isPresent) ? answers.getFirst() : Optional.empty();
  }

  private static boolean knownToHaveAny(Expr list) {
    return list instanceof Expr.Constant constant && !((List<?>) constant.value()).isEmpty();
  }
}
