package io.agentworkbench.engine.internal.perform;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.ActionContext;
import io.agentworkbench.CommandResult;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.engine.internal.interpreter.Call;
import io.agentworkbench.engine.internal.interpreter.Effect;
import io.agentworkbench.engine.internal.process.Bubblewrap;
import io.agentworkbench.engine.internal.process.JvmExit;
import io.agentworkbench.engine.internal.process.ProcessGroup;
import io.agentworkbench.engine.internal.schema.Answers;
import io.agentworkbench.engine.internal.workspace.ForgeTokens;
import io.agentworkbench.engine.internal.workspace.Isolation;
import io.agentworkbench.engine.internal.workspace.Relocation;
import io.agentworkbench.engine.internal.workspace.TreeCopy;
import io.agentworkbench.internal.process.Detached;
import io.agentworkbench.internal.text.Labels;
import io.agentworkbench.run.Confinement;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.CallContext;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.spi.ToolRequest;
import io.agentworkbench.spi.ToolResult;
import io.agentworkbench.workspace.CleanCopy;
import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One running call: its context, its processes, and the way to cut it short. */
public final class Delivery implements AgentContext, ActionContext {

  /** The exit codes of a process that SIGHUP, SIGINT or SIGTERM has ended. */
  private static final Set<Integer> SIGNALLED = Set.of(129, 130, 143);

  private static final Duration SIGNAL_DELAY = Duration.ofSeconds(1);

  final Call call;
  final CallSecrets secrets;
  final CallCopies copies;
  final Scene scene;
  final boolean redelivery;

  /** Null unless it is the call of an agent that has Java tools. */
  final @Nullable RunningToolCalls tools;

  volatile List<Path> exposed = List.of();

  private final Services services;
  private final String key;
  private final ProcessGroup processes;
  private final @Nullable TextStream stream;
  private final CallDiagnostics diagnostics = new CallDiagnostics(this);
  private final ReentrantLock lock = new ReentrantLock();

  private @Nullable Thread worker;
  private @Nullable Thread killer;
  private volatile List<String> worktree;
  private volatile @Nullable CallNotes notes;
  private volatile Optional<String> session = Optional.empty();
  private volatile Usage usage = Usage.unknown();
  private volatile boolean aborted;
  private volatile boolean launched;
  private volatile boolean ended;

  public Delivery(Call call, String key, boolean redelivery, Scene scene, Services services) {
    this.call = call;
    this.key = key;
    worktree = call.worktree();
    this.redelivery = redelivery;
    this.scene = scene;
    this.services = services;
    tools =
        call.effect() instanceof Effect.Agent agent && !agent.brief().tools().specs().isEmpty()
            ? new RunningToolCalls(this, agent)
            : null;
    copies = new CallCopies(scene, key);
    processes = new ProcessGroup(key, scene.places()::runFolder);
    secrets = new CallSecrets(() -> scene.places().roots(call.worktree()));
    stream = scene.wantsText() ? new TextStream(scene, call, secrets) : null;
  }

  /**
   * Interrupts the call and ends its processes, from any thread. The interrupt alone would not do,
   * since a read from a pipe ignores it.
   */
  public void abort() {
    lock.lock();
    try {
      if (!aborted && !ended) {
        aborted = true;
        if (worker != null) {
          worker.interrupt();
        }
        killer = Thread.startVirtualThread(processes::close);
      }
    } finally {
      lock.unlock();
    }
  }

  /** Runs the user's code on this thread, which {@link #abort} interrupts only meanwhile. */
  <T> T attend(Callable<T> work) throws Exception {
    lock.lock();
    try {
      if (aborted) {
        throw new InterruptedException();
      }
      worker = Thread.currentThread();
    } finally {
      lock.unlock();
    }
    try {
      return work.call();
    } finally {
      end();
    }
  }

  private void end() {
    Thread closing;
    lock.lock();
    try {
      ended = true;
      closing = killer;
    } finally {
      lock.unlock();
    }
    if (closing != null) {
      Uninterruptibles.joinUninterruptibly(closing);
    }
    Thread.interrupted();
    processes.close();
  }

  @Override
  public <T extends AutoCloseable> T shared(Class<T> type, Opener<T> opener) throws Exception {
    if (!(call.effect() instanceof Effect.Tool)) {
      throw new WorkbenchException(
          "Only an agent's tools can share something. In a task, open it and close it again.");
    }
    return scene.sharedByTools().get(this, type, opener);
  }

  /** A context like this one that lasts until it is {@linkplain #release released}. */
  Delivery lasting(String name) {
    return new Delivery(call, key + "." + name, false, scene, services);
  }

  void release() {
    ended = true;
    processes.close();
  }

  boolean over() {
    return aborted || ended;
  }

  boolean aborted() {
    return aborted;
  }

  /** Whether what it returned may only be the echo of its processes being killed. */
  boolean lostProcesses() {
    return aborted && launched;
  }

  /** Has its programs run in a worktree that it has just opened. */
  void enter(String name) {
    worktree = Stream.concat(worktree.stream(), Stream.of(name)).toList();
  }

  Path root() {
    return copies.current().map(TreeCopy::root).orElseGet(() -> scene.places().root(worktree));
  }

  private Optional<Relocation> relocation() {
    return copies.current().map(TreeCopy::relocation).or(() -> scene.places().relocation(worktree));
  }

  @Override
  public CleanCopy cleanCopy() throws IOException {
    boolean inBubblewrap = services.sandboxing().confinement(this) == Confinement.BUBBLEWRAP;
    return new CallCopy(copies.make(worktree, inBubblewrap), this);
  }

  Optional<Isolation> isolation() {
    TreeCopy current = copies.current().orElse(null);
    return scene
        .places()
        .isolation(worktree)
        .map(
            own ->
                current == null
                    ? own
                    : new Isolation(current.top(), current.top(), own.project(), own.projectGit()));
  }

  /** The runtime, if it is an agent's call. */
  Optional<AgentRuntime> runtime() {
    return call.effect() instanceof Effect.Agent agent
        ? agent.route().runtime().map(services.runtimes()::get)
        : Optional.empty();
  }

  /** The end of its diagnostic output. */
  public String stderr() {
    return diagnostics.stderr();
  }

  /** An agent that had a process can have read a secret, and may quote it in its answer. */
  JsonNode masked(JsonNode answer) {
    if (!launched) {
      return answer;
    }
    secrets.refresh();
    return secrets.mask(answer);
  }

  @Override
  public String mask(String text) {
    secrets.refresh();
    return secrets.mask(text);
  }

  @Override
  public String runId() {
    return scene.runId();
  }

  @Override
  public Map<String, String> labels() {
    return Labels.given(scene.labels());
  }

  @Override
  public boolean wantsText() {
    return stream != null;
  }

  @Override
  public void text(String piece) {
    if (stream != null) {
      stream.add(piece);
    }
  }

  /** Ends its text, with the whole of it if the agent has answered. */
  void endText(Optional<JsonNode> answer) {
    if (stream != null) {
      stream.end(answer.map(Answers::text));
    }
  }

  @Override
  public String step() {
    return call.step();
  }

  @Override
  public String idempotencyKey() {
    return key;
  }

  @Override
  public void activity(String text) {
    if (!ended) {
      diagnostics.activity(text);
    }
  }

  @Override
  public void stderr(String text) {
    diagnostics.addStderr(text);
  }

  @Override
  public Process launch(ProcessBuilder process) throws IOException {
    return runtime().isPresent()
        ? confined(process)
        : start(process, ready -> services.sandboxing().startForAction(this, ready));
  }

  Process confined(ProcessBuilder process) throws IOException {
    if (scene.places().deliversBranch()) {
      // Only the engine pushes.
      process.environment().keySet().removeAll(ForgeTokens.NAMES);
      process.environment().keySet().removeAll(List.of("SSH_AUTH_SOCK", "GIT_ASKPASS"));
    }
    return start(process, ready -> services.sandboxing().start(this, ready));
  }

  private Process start(ProcessBuilder process, ProcessGroup.Start start) throws IOException {
    if (!(call.effect() instanceof Effect.Agent) && scene.picture().dryRun()) {
      throw new IOException("A dry run starts no program.");
    }
    launched = true;
    Optional<Relocation> relocation = relocation();
    if (relocation.isPresent()) {
      relocation.get().inEnvironment(process.environment());
    }
    secrets.add(process.environment());
    secrets.searchOnce();
    // A host's own launcher must not get them either.
    Detached.WITHHELD.forEach(process.environment()::remove);
    return processes.launch(process, start);
  }

  @Override
  public String ask(String question) throws InterruptedException {
    return scene.ask(call, question);
  }

  @Override
  public Optional<String> nextNote() {
    return notes().next();
  }

  @Override
  public void noteSeen(String text) {
    notes().arrived(text).forEach(number -> activity("Got note " + number));
  }

  /** Made on demand, since most calls never meet a note. */
  private synchronized CallNotes notes() {
    if (notes == null) {
      notes = new CallNotes(scene, ((Effect.Agent) call.effect()).notes());
    }
    return notes;
  }

  /** Puts on record which notes the agent had when it answered. */
  void answered() {
    if (notes == null && ((Effect.Agent) call.effect()).notes().isEmpty()) {
      return;
    }
    List<Integer> seen = notes().seen();
    if (!seen.isEmpty()) {
      scene.record(new Event.NotesSeen(call.id(), call.step(), seen));
    }
  }

  @Override
  public void reached(Optional<String> session, Usage usage) {
    this.session = session;
    this.usage = usage;
  }

  /** The session that the runtime last reported. */
  Optional<String> sessionSoFar() {
    return session;
  }

  Usage usageSoFar() {
    return usage;
  }

  @Override
  public ToolResult callTool(ToolRequest request) throws InterruptedException {
    return tools == null
        ? new ToolResult(request, "This step has no tools.", true)
        : tools.call(request);
  }

  @Override
  public void expose(Path folder) {
    exposed = Stream.concat(exposed.stream(), Stream.of(folder)).toList();
  }

  @Override
  public void catchUp() {
    if (call.worktree().isEmpty() && scene.places().isolation(List.of()).isPresent()) {
      scene.places().checkout().follow(runId());
    }
  }

  @Override
  public Workspace workspace() {
    return scene.places().workspace(call.worktree());
  }

  @Override
  public Path runFolder() {
    return scene.places().runFolder();
  }

  @Override
  public Instant now() {
    return services.clock().now();
  }

  @Override
  public CommandResult execute(List<String> arguments) throws IOException, InterruptedException {
    return call.effect().runsChecks()
        ? check(arguments)
        : run(arguments, new CommandContext(this, false));
  }

  @Override
  public CommandResult check(List<String> arguments) throws IOException, InterruptedException {
    return run(arguments, new CommandContext(this, true));
  }

  private CommandResult run(List<String> arguments, CallContext context)
      throws IOException, InterruptedException {
    List<String> relocated =
        relocation().map(way -> arguments.stream().map(way::inText).toList()).orElse(arguments);
    CommandResult result = services.commands().run(relocated, root(), context);
    if (launched && !result.succeeded()) {
      giveUpIfStopping(result.exitCode());
    }
    if (Bubblewrap.refused(result)
        && services.sandboxing().confinement(this) == Confinement.BUBBLEWRAP) {
      // It would pass for a check that is red.
      throw new IOException(result.output().strip());
    }
    secrets.search();
    return secrets.mask(result);
  }

  /**
   * A signal for the whole job or service may reach a check a moment before the engine. Its exit
   * code then says nothing about the tree, and must not be recorded.
   */
  private void giveUpIfStopping(int exitCode) throws InterruptedException {
    if (SIGNALLED.contains(exitCode) && !JvmExit.begun()) {
      Thread.sleep(SIGNAL_DELAY);
    }
    if (JvmExit.begun()) {
      abort();
      throw new InterruptedException();
    }
  }

  @Override
  public List<Route> routes(String role) {
    return List.copyOf(
        services
            .roster()
            .routes(Optional.of(services.roster().role(Role.named(role).build())), Route.any()));
  }

  @Override
  public List<Role> roles() {
    return services.roster().roles().values().stream()
        .sorted(Comparator.comparing(Role::name))
        .toList();
  }

  @Override
  public Set<Capability> capabilities(Route route) {
    return services.roster().capabilities(route);
  }

  @Override
  public RunResult<?> run() {
    return scene.picture();
  }
}
