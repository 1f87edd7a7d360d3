package io.agentworkbench;

import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.run.Limits;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * An agent call. The agent sees its prompt and the data given to {@link #with}, and nothing else of
 * the run. One that works on files is also told the names of the project's rule files: the root's
 * {@code AGENTS.md} and {@code CLAUDE.md}, and those on the way to the paths that it may write.
 *
 * <p>Paths and patterns are relative to the workspace. A pattern covers the path that it names and
 * everything below it. {@code *} and {@code ?} match within one name and {@code **} across folders;
 * a backslash takes the next character literally. A leading {@code !} excludes, whatever the order.
 * Git's own state ({@code .git/HEAD} for commits and branch changes, {@code .git/config}, {@code
 * .git/hooks}) is covered only when named.
 *
 * <p>An answer in text may have sentences, reasoning or a fence around it, but must hold exactly
 * one value that fits the step's type. Attempts that a critic rejects stay in the journal.
 *
 * <p>Only Workbench implements this interface.
 */
public interface AgentStep<T> extends Ref<T> {
  /**
   * The instructions. Required. Pass text from users, files and agents to {@link #with} instead.
   */
  default AgentStep<T> prompt(String instructions) {
    return prompt(Ref.of(instructions));
  }

  /** The same with computed instructions. */
  AgentStep<T> prompt(Ref<String> instructions);

  /**
   * Adds labelled data: a string as it is, anything else as JSON. An empty optional adds nothing.
   */
  AgentStep<T> with(String label, Ref<?> data);

  /** The same with a value known at definition. */
  AgentStep<T> with(String label, Object constant);

  /** The role whose routes, instructions and permissions the host configured under this name. */
  default AgentStep<T> role(String name) {
    return role(Role.named(name).build());
  }

  /** A role with defaults of its own. What the host configures under its name comes first. */
  AgentStep<T> role(Role defaults);

  /**
   * A computed role, which must be one that the host has configured. It can be validated only when
   * the step is reached.
   */
  AgentStep<T> role(Ref<String> name);

  /** A role computed from among these, each of which is validated before the run starts. */
  default AgentStep<T> role(Ref<String> name, String first, String... others) {
    return role(
        name,
        Stream.concat(Stream.of(first), Stream.of(others))
            .map(each -> Role.named(each).build())
            .toList());
  }

  /** The same with defaults for each role. */
  AgentStep<T> role(Ref<String> name, List<Role> among);

  /** The host's role of the computed name if there is a name, and otherwise the usual one. */
  AgentStep<T> roleIfPresent(Ref<Optional<String>> name, String usual);

  /** Overrides the parts of the role's first route that {@code route} sets. */
  AgentStep<T> route(Route route);

  /**
   * The agent may change nothing, which is verified on the real tree. The step counts as a review:
   * on resume it runs again if someone has edited the tree that it saw.
   */
  AgentStep<T> readOnly();

  /** Keeps a read-only step's answer even if the tree is edited later, as suits research. */
  AgentStep<T> keepAfterEdits();

  /** The agent may change only these paths, which is verified on the real tree. */
  default AgentStep<T> mayWrite(String... patterns) {
    return mayWrite(Ref.of(List.of(patterns)));
  }

  /** The same with computed patterns. */
  AgentStep<T> mayWrite(Ref<List<String>> patterns);

  /** Commands that the agent may run besides its role's, each a prefix such as "mvn verify". */
  default AgentStep<T> mayRun(String... commands) {
    return mayRun(Ref.of(List.of(commands)));
  }

  /** The same with computed commands. */
  AgentStep<T> mayRun(Ref<List<String>> commands);

  /**
   * Java code that the agent may call, besides its role's {@linkplain Role#hostTools host tools}.
   * Each needs a {@linkplain Action#description description}. Every call is validated, put to the
   * host's policy and recorded, and one with effects is not repeated unasked.
   */
  default AgentStep<T> tools(Action<?, ?>... tools) {
    return tools(List.of(tools));
  }

  /** The same from a list. */
  AgentStep<T> tools(List<? extends Action<?, ?>> tools);

  /**
   * The same for any mix of actions, objects with LangChain4j's {@code @Tool} methods, and
   * collections of either. Such objects need {@code workbench-langchain4j}.
   */
  AgentStep<T> tools(Object... tools);

  /** The same for tools that the host has registered under these names. */
  AgentStep<T> tools(String first, String... others);

  /** How often one attempt may turn to its tools before the step fails; 50 by default. */
  AgentStep<T> maxTurns(int turns);

  /**
   * Files that the agent must write. They are indexed as artifacts; a missing one fails the step.
   */
  default AgentStep<T> produces(String... paths) {
    return produces(Ref.of(List.of(paths)));
  }

  /** The same with computed paths. */
  AgentStep<T> produces(Ref<List<String>> paths);

  /** Like {@link #produces}, for files that are due only if the answer passes {@code test}. */
  AgentStep<T> producesIf(Predicate<? super T> test, String... paths);

  /** Image files in the workspace for the agent to look at. */
  default AgentStep<T> images(String... paths) {
    return images(Ref.of(List.of(paths)));
  }

  /** The same with computed paths. */
  AgentStep<T> images(Ref<List<String>> paths);

  /** Skills in force: invoked by the runtime where it can, and otherwise inlined in the prompt. */
  AgentStep<T> skills(Ref<List<Skill>> skills);

  /**
   * Continues an earlier call's session. Without sessions, the earlier exchange is sent instead.
   */
  default AgentStep<T> continuing(Ref<AgentCall> earlier) {
    return continuingIfPresent(earlier.map(Optional::of));
  }

  /** The same if there is such a call. Otherwise the agent starts afresh. */
  AgentStep<T> continuingIfPresent(Ref<Optional<AgentCall>> earlier);

  /**
   * The model that really answers must be of a known family that none of these calls had. Other
   * routes are tried in turn; with none left the run is blocked. An empty list demands nothing.
   */
  AgentStep<T> familyOtherThan(Ref<List<AgentCall>> calls);

  /** Judges each answer; a rejection reruns the step with the reason. Critics run in order. */
  AgentStep<T> critic(Critic<? super T> critic);

  /**
   * Reruns allowed after rejections. See {@link Limits#stepRetries} for the default and the cap.
   */
  AgentStep<T> retries(int retries);

  /** The longest that one call may take. Then its processes are ended and the step fails. */
  AgentStep<T> timeout(Duration timeout);

  /** The call that gave the accepted answer: its actual model, family and session. */
  Ref<AgentCall> call();

  /** The answer together with its call and all the attempts. */
  Ref<Answered<T>> answered();
}
