package io.agentworkbench.templates.develop.internal.state;

import io.agentworkbench.Reply;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.templates.blocks.internal.CheckRun;
import io.agentworkbench.templates.blocks.internal.Diff;
import io.agentworkbench.templates.develop.DevelopRequest;
import io.agentworkbench.templates.develop.Screen;
import io.agentworkbench.templates.develop.internal.answers.Assessment;
import io.agentworkbench.templates.develop.internal.answers.Brief;
import io.agentworkbench.templates.develop.internal.answers.CodeReview;
import io.agentworkbench.templates.develop.internal.answers.Concern;
import io.agentworkbench.templates.develop.internal.answers.Diagnosis;
import io.agentworkbench.templates.develop.internal.answers.DirectChange;
import io.agentworkbench.templates.develop.internal.answers.Handoff;
import io.agentworkbench.templates.develop.internal.answers.Notes;
import io.agentworkbench.templates.develop.internal.answers.Plan;
import io.agentworkbench.templates.develop.internal.answers.Proposal;
import io.agentworkbench.templates.develop.internal.answers.TaskType;
import io.agentworkbench.templates.develop.internal.answers.TestReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.immutables.value.Value;

/** Everything that is known about a task. Each stage takes it and gives the next version. */
@Value.Immutable
@Value.Style(
    jdkOnly = true,
    allowedClasspathAnnotations = {Override.class, SuppressWarnings.class})
@SuppressWarnings("unchecked") // The generated withReviews takes generic varargs.
public interface Task extends WithTask {
  /** What the task needs next. */
  enum Next {
    /** Plan and implement, or write the report. */
    WORK,
    /** Run the checks and reviews. */
    VERIFY,
    /** Answer the developer's question. */
    EXPLAIN,
    /** Go through the gate, and to the developer where required. */
    ACCEPT,
    /** Nothing: it is accepted. */
    NOTHING
  }

  /** The task as the intake leaves it. */
  static Task of(
      DevelopRequest request,
      Setup setup,
      Brief brief,
      List<String> checks,
      double visualTolerance) {
    return ImmutableTask.builder()
        .request(request)
        .setup(setup)
        .brief(brief)
        .checks(checks)
        .visualTolerance(visualTolerance)
        .level(Level.L2)
        .next(Next.WORK)
        .ledger(Ledger.EMPTY)
        .fixRounds(0)
        .allFixRounds(0)
        .earlierReviews(0)
        .planDocument(false)
        .finished(false)
        .build();
  }

  DevelopRequest request();

  Setup setup();

  Brief brief();

  Level level();

  /** How the level came about, a sentence for each change. */
  List<String> levelHistory();

  Next next();

  /** What any agent has said to be at stake. */
  List<Concern> concerns();

  /** The patterns that agents asked for. What they get is narrower. */
  List<String> wantedPaths();

  List<String> checks();

  /** Who said that the task may go without checks. */
  Optional<String> checksWaivedBy();

  /** Who or what allowed a reviewer of the implementer's family. */
  Optional<String> familyWaiver();

  Optional<CheckRun> baselineChecks();

  Optional<Notes> repoNotes();

  Optional<Notes> webNotes();

  Optional<Diagnosis> diagnosis();

  /** What the user was asked, and replied. */
  List<Exchange> clarifications();

  List<Decision> decisions();

  Optional<Plan> plan();

  /** Whether the plan has a document. A small, safe one travels in the contract alone. */
  boolean planDocument();

  Optional<Start> start();

  /** Uncommitted files that the user lets the task change. Each has a snapshot. */
  List<String> authorised();

  /** Uncommitted files that the user was asked for, and withheld. */
  List<String> withheld();

  Optional<DirectChange> direct();

  /** The call that did the direct work, unless it wrote nothing. */
  Optional<AgentCall> directAuthor();

  Optional<Handoff> handoff();

  /** The calls that implemented or fixed the L2 change, in order. */
  List<AgentCall> writers();

  List<Capture> captures();

  double visualTolerance();

  Optional<Evidence> evidence();

  List<Opinion<CodeReview>> reviews();

  /** How many of the reviews are of a version that has been before the gate already. */
  int earlierReviews();

  Optional<Opinion<CodeReview>> secondaryReview();

  Optional<Opinion<TestReport>> testReport();

  Optional<Assessment> assessment();

  Ledger ledger();

  /** The fix rounds since the developer last asked for changes. */
  int fixRounds();

  int allFixRounds();

  /** What the developer replied, in order. */
  List<Reply> developerReplies();

  /** Main's answers to the developer's questions. */
  List<Exchange> explanations();

  /** The developer's approval, while it covers the tree that was verified. */
  Optional<Reply> approval();

  /** The files that lessons were added to. */
  List<String> knowledgeWritten();

  /** Why there is a retrospective. */
  List<String> retro();

  /** Whether the last stage has run. */
  boolean finished();

  default TaskType type() {
    return request().screens().isEmpty() ? brief().type() : TaskType.VISUAL_IMPLEMENTATION;
  }

  default List<Screen> screens() {
    if (type() != TaskType.VISUAL_IMPLEMENTATION && type() != TaskType.MIXED) {
      return List.of();
    }
    return request().screens().isEmpty() ? brief().screens() : request().screens();
  }

  default List<String> changesWanted() {
    return developerReplies().stream()
        .filter(reply -> reply.kind() == Reply.Kind.CHANGES_WANTED)
        .map(Reply::text)
        .toList();
  }

  /** The acceptance criteria. What the developer asks for joins them. */
  default List<String> criteria() {
    List<String> agreed = brief().acceptanceCriteria();
    return Stream.concat(
            (agreed.isEmpty() ? List.of(request().goal()) : agreed).stream(),
            changesWanted().stream()
                .map(change -> "The developer's request is carried out: " + change))
        .toList();
  }

  default Diff diff() {
    return evidence().orElseThrow().diff();
  }

  default Optional<Opinion<CodeReview>> review() {
    return reviews().isEmpty() ? Optional.empty() : Optional.of(reviews().getLast());
  }

  default List<Decision> decisions(Decision.Status status) {
    return decisions().stream().filter(decision -> decision.status() == status).toList();
  }

  /** What was done, in the words of whoever did it. */
  default String summary() {
    return handoff()
        .map(Handoff::summary)
        .or(() -> direct().map(DirectChange::summary))
        .or(() -> assessment().map(Assessment::summary))
        .or(() -> review().map(review -> review.answer().summary()))
        .orElse("");
  }

  default Task atStake(List<Concern> more) {
    return withConcerns(Lists.union(concerns(), more));
  }

  default Task levelled(Level level, String reason) {
    return withLevel(level)
        .withLevelHistory(Lists.plus(levelHistory(), level + " (" + reason + ")"));
  }

  /** Records the proposals that are new. */
  default Task proposing(String owner, List<Proposal> proposals) {
    List<Decision> all = new ArrayList<>(decisions());
    for (Proposal proposal : proposals) {
      if (all.stream().noneMatch(known -> known.restatedBy(proposal))) {
        all.add(new Decision("D" + (all.size() + 1), owner, proposal, Optional.empty(), List.of()));
      }
    }
    return withDecisions(all);
  }
}
