package io.agentworkbench.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Striped;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.UnknownRunException;
import io.agentworkbench.server.internal.EngineHost;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;

/**
 * What a person can do with runs from afar, whether through the pages or a chat. It is thread-safe,
 * and no method waits for a run. A refusal is a {@link io.agentworkbench.WorkbenchException} whose
 * message is for the person.
 */
public final class Desk {
  private final RunHost host;
  private final Striped<Lock> starts = Striped.lock(16);

  private Desk(RunHost host) {
    this.host = host;
  }

  /**
   * A desk at which these workflows can be started. {@linkplain
   * io.agentworkbench.engine.WorkbenchBuilder#register Register} them with an embedded engine, so
   * that their runs go on when answered. It shows all runs of the engine's store.
   */
  public static Desk of(WorkbenchClient workbench, List<? extends Workflow<?, ?>> workflows) {
    return new Desk(new EngineHost(workbench, workflows));
  }

  /** A desk for a host that finds its workflows and drives its runs itself. */
  public static Desk of(RunHost host) {
    return new Desk(host);
  }

  /** The descriptions of what can be started, by name. */
  public Map<String, String> workflows() {
    return host.workflows();
  }

  /** The workflow of this name. */
  public Workflow<?, ?> workflow(String name) {
    return host.workflow(name);
  }

  /** For reading runs. Change them through the desk, which sees to it that they go on. */
  public WorkbenchClient runs() {
    return host.runs();
  }

  /**
   * Starts a run and returns its id. If the task names the id of a run that exists, nothing starts,
   * so a sender that derives the id from its message may repeat itself, also after a restart.
   */
  public String start(Task task) {
    Optional<String> id = task.options().id();
    if (id.isEmpty()) {
      return host.start(task);
    }
    Lock lock = starts.get(id.get());
    lock.lock();
    try {
      return exists(id.get()) ? id.get() : host.start(task);
    } finally {
      lock.unlock();
    }
  }

  private boolean exists(String runId) {
    try {
      return !runs().events(runId, 0).isEmpty();
    } catch (UnknownRunException none) {
      return false;
    }
  }

  /** Sixteen hexadecimal digits that stand for a question, its data and the tree it is about. */
  public static String shown(Question question) {
    String all =
        String.join(
            "\n", question.runId(), question.id(), question.digest(), question.tree().orElse(""));
    return Hashing.sha256().hashString(all, UTF_8).toString().substring(0, 16);
  }

  /**
   * Records a reply, and the run goes on.
   *
   * @param shown what {@link #shown} gave for the question that the person saw
   * @throws ConflictException if that question has a reply, has lapsed or is not the one now asked
   */
  public void reply(String runId, String questionId, String shown, Reply reply) {
    // Why a question is no longer open, the engine says best.
    if (runs().result(runId).questions().stream()
        .anyMatch(open -> open.id().equals(questionId) && !shown(open).equals(shown))) {
      throw new ConflictException(
          "The question has changed since you saw it, so this reply was not recorded. Look at it again.");
    }
    runs().answer(runId, questionId, reply);
    host.answered(runId);
  }

  /** Gives the run's agents a note, and returns its number. */
  public int steer(String runId, String by, String text) {
    return runs().steer(runId, by, text);
  }

  /** Asks a run to stop. */
  public void cancel(String runId) {
    host.cancel(runId);
  }

  /** Continues a run that has stopped. */
  public void resume(String runId, ResumeOptions options) {
    host.resume(runId, options);
  }

  /** Why a run that should go on by itself does not, if that is known. */
  public Optional<String> obstacle(String runId) {
    return host.obstacle(runId);
  }

  /** When a run that has failed will be resumed unasked. {@link #cancel} prevents that. */
  public Optional<Instant> nextTry(RunResult<?> run) {
    return host.nextTry(run);
  }

  /** The workflow's own words on a run that has stopped. */
  public Optional<String> summary(RunResult<?> run) {
    return host.summary(run);
  }
}
