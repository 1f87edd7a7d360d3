package io.agentworkbench.engine.internal.interpreter;

import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.engine.internal.ledger.CallBook;
import io.agentworkbench.internal.dsl.ExprRef;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One agent step: attempts, repairs of invalid answers, and critics. */
final class AgentRun {

  private final Site site;
  private final Op.Agent op;

  AgentRun(Site site, Op.Agent op) {
    this.site = site;
    this.op = op;
  }

  Object run() {
    Criticism.requireAllowed(site);
    Brief first = brief();
    return needsWorktree(first)
        ? WorkSteps.worktree(site, () -> new AgentRun(site.inWorktree(), op).run(first)).value()
        : run(first);
  }

  /** A step that has answered without one, before its role asked for it, is not paid for again. */
  private boolean needsWorktree(Brief brief) {
    if (brief.readOnly() || brief.role().filter(Role::ownWorktree).isEmpty()) {
      return false;
    }
    CallBook calls = site.pass.ledger.calls();
    boolean answeredInPlace =
        calls.get(site.path + "@open") == null
            && Optional.ofNullable(calls.get(site.path + "@1"))
                .map(CallBook.Entry::finished)
                .filter(call -> call.ending() == Event.Ending.SETTLED && call.failure().isEmpty())
                .isPresent();
    return site.env.worktree().isEmpty() && !answeredInPlace && site.applies("role-worktree");
  }

  private Object run(Brief first) {
    AgentCalls calls = calls();
    Criticism criticism =
        new Criticism(
            site, op.critics(), first.prompt(), first.data(), !op.keepAfterEdits(), op.timeout());
    Toolbox toolbox =
        Toolbox.of(site, op.tools(), first.role(), first.readOnly())
            .withSkillTools(site.pass.roster, first.role(), op.tools().maxTurns());
    Brief brief = first;
    for (int attempt = 1; ; attempt++) {
      String id = site.path + "@" + attempt;
      Attempts.Answer answer = new Attempts(site).ask(calls, toolbox, id, brief, op.output(), null);
      if (answer.call().failure().isPresent()) {
        throw site.pass.stop(answer.call().failure().get());
      }
      requireFiles(first, answer);
      Optional<String> objection = criticism.objection(attempt, answer.value(), answer.call());
      if (objection.isEmpty()) {
        if (op.attemptsSlot() != null) {
          site.frame.set(op.attemptsSlot(), attempts());
        }
        site.frame.set(op.callSlot(), answer.call().agent().orElseThrow());
        return answer.value();
      }
      brief = first.with(Attempts.feedback(true, answer.call(), objection.get()));
    }
  }

  /** From the whole journal, since a call that failed or was given up may have written too. */
  private List<AgentCall> attempts() {
    return site.pass.ledger.accounts().callsOf(site.path).stream()
        .filter(call -> call.id().indexOf("-critic", site.path.length()) < 0)
        .toList();
  }

  private Optional<Role> role() {
    Roster roster = site.pass.roster;
    if (op.roleName() == null) {
      return op.roles().isEmpty()
          ? Optional.empty()
          : Optional.of(roster.role(op.roles().getFirst()));
    }
    Object computed = site.value(op.roleName());
    if (computed instanceof Optional<?> given) {
      return given.isEmpty() || site.strand.madeUp
          ? Optional.of(roster.role(op.roles().getFirst()))
          : role((String) given.get(), List.of());
    }
    String name = (String) computed;
    if (site.strand.madeUp && op.roles().stream().noneMatch(role -> role.name().equals(name))) {
      return op.roles().stream()
          .findFirst()
          .map(roster::role)
          .or(() -> Optional.ofNullable(roster.roles().get(name)));
    }
    return role(name, op.roles());
  }

  /** An unknown name would give a role without any of the restrictions that were meant. */
  private Optional<Role> role(String name, List<Role> listed) {
    Roster roster = site.pass.roster;
    Collection<Role> possible = listed.isEmpty() ? roster.roles().values() : listed;
    return Optional.of(
        possible.stream()
            .filter(role -> role.name().equals(name))
            .findFirst()
            .map(role -> listed.isEmpty() ? role : roster.role(role))
            .orElseThrow(
                () ->
                    site.stop(
                        Failure.Kind.DEFINITION,
                        "its computed role '"
                            + name
                            + "' is not one of "
                            + possible.stream().map(Role::name).sorted().toList()
                            + (listed.isEmpty()
                                ? ". Configure that role in the host, or list the possible roles in role()."
                                : ". Add it to those listed in role()."))));
  }

  private AgentCalls calls() {
    return new AgentCalls(
        site,
        op.route(),
        op.continuing() == null
            ? null
            : site.<Optional<AgentCall>>value(op.continuing()).orElse(null),
        site.list(op.familyOtherThan()),
        !op.keepAfterEdits(),
        op.timeout());
  }

  private List<Skill> skills(Optional<Role> role) {
    List<Skill> ofStep = site.list(op.skills());
    List<Skill> ofRole = role.isPresent() ? role.get().skills() : List.of();
    return ofStep.isEmpty() && ofRole.isEmpty()
        ? List.of()
        : Stream.concat(ofStep.stream(), ofRole.stream()).distinct().toList();
  }

  private Brief brief() {

    String prompt = site.pass.outputs.shown(site.<String>value(op.prompt()));
    if (prompt.isBlank()) {
      throw site.stop(Failure.Kind.DEFINITION, "the computed prompt is empty.");
    }
    if (op.prompt() instanceof Expr.Apply && ExprRef.isJoinedInto(prompt)) {
      throw site.stop(Failure.Kind.DEFINITION, ExprRef.JOINED);
    }
    Optional<Role> role = role();
    Preflight.roleProblem(op, role)
        .ifPresent(
            problem -> {
              throw site.stop(Failure.Kind.FATAL, problem);
            });
    List<Skill> skills = skills(role);
    boolean binding =
        !skills.isEmpty()
            && skills.stream()
                .anyMatch(it -> !it.deniedTools().isEmpty() || !it.commands().isEmpty());
    return new Brief(
        binding
            ? Optional.of(role.orElseGet(() -> Role.named("agent").build()).with(skills))
            : role,
        prompt,
        site.data(op.data()),
        Attempts.schema(op.output()),
        op.readOnly() || role.filter(Role::readOnly).isPresent(),
        op.mayWrite() == null ? null : site.list(op.mayWrite()),
        site.list(op.mayRun()),
        site.list(op.produces()),
        op.producesIf() != null,
        site.list(op.images()),
        skills,
        false,
        Optional.empty(),
        ToolTerms.NONE);
  }

  private void requireFiles(Brief brief, Attempts.Answer answer) {
    Predicate<Object> due = op.producesIf();
    if (due == null || site.strand.madeUp || !site.guard(() -> due.test(answer.value()))) {
      return;
    }
    List<String> missing =
        brief.produces().stream()
            .filter(
                path ->
                    !site.pass
                        .ledger
                        .deliverables()
                        .delivered(site.path)
                        .contains(site.guard(() -> ArtifactPaths.normalize(path))))
            .toList();
    if (!missing.isEmpty()) {
      throw site.pass.stop(ArtifactPaths.undelivered(site.path, missing));
    }
  }
}
