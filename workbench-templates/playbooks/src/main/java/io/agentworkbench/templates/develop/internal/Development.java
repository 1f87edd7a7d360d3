package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.templates.blocks.Change;
import io.agentworkbench.templates.blocks.Deliver;
import io.agentworkbench.templates.blocks.DeliveryPolicy;
import io.agentworkbench.templates.develop.DevelopRequest;
import io.agentworkbench.templates.develop.DevelopResult;
import io.agentworkbench.templates.develop.Verdict;
import io.agentworkbench.templates.develop.answers.Ruling;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.policy.ReviewRequirement;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.workspace.ChangeDescription;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The development workflow, stage by stage. The first stages settle a {@link Contract}: what is to
 * be done. The others take the {@link Task} to a version that is verified and accepted. {@link
 * Needs} says which of them a task goes through.
 */
public final class Development
    implements Stage<DevelopRequest, DevelopResult>, DeliveryPolicy<Task> {
  /** Every further version needs a person's reply or edit, so this only has to be generous. */
  private static final int MAX_VERSIONS = 50;

  private record Standing(Task task, Verdict verdict) {}

  private final Team team;
  private final Documents documents;

  public Development(Settings settings) {
    team = new Team(settings);
    documents = new Documents(settings.texts());
  }

  @Override
  public Ref<DevelopResult> define(Flow flow, Ref<DevelopRequest> request) {
    flow.phase("Intake");
    Ref<Contract> contract = new Intake(team, documents).define(flow, request);

    VisualMatch.refuseUsersServer(flow, contract);
    flow.phase("Understand");
    contract = new BaselineChecks(team, documents).define(flow, contract);
    contract = flow.update("research", contract, Needs::research, new Research(team, documents));
    contract = flow.update("debugging", contract, Needs::diagnosis, new Debugging(team, documents));
    contract =
        flow.update(
            "clarification", contract, Clarification::needed, new Clarification(team, documents));

    Ref<Standing> last =
        flow.<Standing>loop(
                "request",
                contract.map(it -> new Standing(Task.of(it), Verdict.INCOMPLETE)),
                (round, before) -> request(round, before.map(Standing::task)))
            .until(it -> it.task().acceptance().sealed())
            .maxRounds(MAX_VERSIONS);
    flow.phase("Accept");
    return documents
        .publish(flow, last.map(it -> it.task().with(it.task().closing().finish())))
        .zip(last.map(Standing::verdict), Development::result);
  }

  /**
   * Takes the goal, or an amendment, to its delivery. The task stays sealed unless another follows.
   */
  private Ref<Standing> request(Flow flow, Ref<Task> task) {
    task = versions(flow, task);
    flow.phase("Accept");
    Ref<Verdict> verdict = new Gate(team, documents).acceptance(flow, task);
    task = flow.update("knowledge", task, Knowledge::isDue, new Knowledge(team));
    task = Deliver.run(flow, task, this);
    task = new Retro(team, documents).define(flow, task);
    task = new ChecksInForce(team.settings()).of(flow, "delivered", task);
    return Amendments.next(flow, task).zip(verdict, Standing::new);
  }

  private Ref<Task> versions(Flow flow, Ref<Task> task) {
    return flow.loop("version", task, this::version)
        .until(last -> last.acceptance().sealed())
        .maxRounds(MAX_VERSIONS);
  }

  @Override
  public Change change(Ref<Task> task) {
    return new Measurement(team, documents).change(task.map(Task::contract));
  }

  @Override
  public Ref<ChangeDescription> describe(Ref<Task> task) {
    return task.map(Development::description);
  }

  private static ChangeDescription description(Task task) {
    Stream<String> findings =
        task.results().findings().points().stream()
            .filter(point -> !point.mended() && !point.ruled(Ruling.Result.DISMISSED))
            .map(point -> point.finding().headline());
    Stream<String> limits = task.work().handoff().stream().flatMap(it -> it.limits().stream());
    Stream<String> untested =
        task.results().testReport().stream()
            .flatMap(report -> report.answer().notTested().stream())
            .map(what -> "Not tested: " + what);
    Stream<String> red =
        Stream.concat(
            task.results().evidence().stream()
                .flatMap(it -> it.tests().stillRed().stream())
                .map(name -> "Failed before, and still does: " + name),
            task.results().droppedRisks());
    return new ChangeDescription(
        task.acceptance().amendments() == 0 ? "" : task.contract().changesWanted().getLast(),
        task.summary(),
        Stream.of(findings, limits, red, untested, task.contract().risks().stream())
            .flatMap(risks -> risks)
            .toList(),
        List.of());
  }

  @Override
  public void brief(AgentStep<String> agent, Ref<Task> task) {
    team.delegate(agent, Duty.IMPLEMENTER, task.map(Task::contract), "blocks/merge");
  }

  /** A mended merge is a new version, as after an edit by hand. */
  @Override
  public Ref<Task> verify(Flow flow, Ref<Task> task, Ref<AgentCall> author) {
    return versions(
        flow,
        task.zip(
            author,
            (it, call) ->
                it.with(it.acceptance().seal(true))
                    .with(
                        it.work()
                            .withWriters(Lists.plus(it.work().writers(), call))
                            .withFixRounds(0))));
  }

  /**
   * One version, up to the developer. A request for changes, an edit by hand or other checks start
   * another.
   */
  private Ref<Task> version(Flow flow, Ref<Task> task) {
    task = task.map(it -> it.results().outdated() && !it.workIsDue() ? it : it.nextVersion());
    flow.phase("Build");
    DirectWork direct = new DirectWork(team, documents);
    task =
        flow.update(
            "small",
            task,
            it -> it.workIsDue() && Needs.directWork(it.contract()),
            direct::outline);
    task = flow.update("direct-work", task, it -> Needs.directWork(it.contract()), direct);
    // A plan changes only the contract, so that is all that its stage is given.
    task = flow.update("planning", task, Needs::newPlan, documents.onContract(team, Planning::new));
    task =
        flow.update(
            "implementation", task, Needs::newImplementation, new Implementation(team, documents));
    task =
        flow.update(
            "report", task, it -> !Needs.change(it.contract()), new ReportOnly(team, documents));

    flow.phase("Verify");
    task =
        flow.update(
            "verification",
            task,
            it -> Needs.fullProcess(it.contract()),
            new Verification(team, documents));

    flow.phase("Accept");
    task = ChecksInForce.recheck(flow, new ChecksInForce(team.settings()).of(flow, "final", task));
    return flow.update("accepting", task, it -> !it.results().outdated(), this::accept);
  }

  private Ref<Task> accept(Flow flow, Ref<Task> task) {
    new Gate(team, documents).beforeTheDeveloper(flow, task);
    DeveloperReview developer = new DeveloperReview(team, documents);
    task =
        flow.update(
            "developer", task, it -> ReviewRequirement.of(it.contract()).required(), developer);
    // Unless the developer has asked for more, this is the last version if nobody has edited it
    // since.
    return flow.update("seal", task, it -> !it.workIsDue(), developer::seal);
  }

  private static DevelopResult result(Task task, Verdict verdict) {
    Contract contract = task.contract();
    boolean change = Needs.change(contract);
    return new DevelopResult(
        verdict,
        contract.type().title(),
        change ? Optional.of(contract.level().name()) : Optional.empty(),
        task.summary(),
        change ? Lists.union(task.diff().paths(), task.closing().knowledgeWritten()) : List.of(),
        contract.setup().path(Page.OVERVIEW.file()));
  }
}
