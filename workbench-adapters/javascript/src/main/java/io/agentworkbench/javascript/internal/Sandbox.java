package io.agentworkbench.javascript.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.io.Resources;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.json.Json;
import io.roastedroot.quickjs4j.core.Builtins;
import io.roastedroot.quickjs4j.core.Engine;
import io.roastedroot.quickjs4j.core.HostFunction;
import io.roastedroot.quickjs4j.core.ScriptCache;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import run.endive.runtime.ByteArrayMemory;
import run.endive.runtime.Memory;
import run.endive.wasm.types.MemoryLimits;

/**
 * One QuickJS instance, compiled to WebAssembly, with a memory of its own and no way out but
 * messages. It runs in turns: it is given a message, computes until all its promises wait, and
 * hands back the messages that it posted. One thread uses it at a time.
 */
final class Sandbox implements AutoCloseable {
  private static final ObjectMapper MAPPER = Json.forLibrary();
  private static final byte[] PRELUDE =
      Stream.of("host.js", "v8.js", "intl.js", "workflow.js")
          .map(Sandbox::resource)
          .collect(joining("\n"))
          .getBytes(UTF_8);
  private static final byte[] TURN = "globalThis[Symbol.for('workbench.turn')]()".getBytes(UTF_8);

  /** Roomy enough that the guest's own stack, which is the same everywhere, overflows first. */
  private static final long STACK_BYTES = 64L << 20;

  private static final Duration WATCH_INTERVAL = Duration.ofMillis(50);
  private static final int MESSAGE_OVERHEAD = 256;
  private static final long MEBIBYTE = 1 << 20;

  private final String file;
  private final Settings settings;
  private final Locales locales = new Locales();
  private final List<JsonNode> posted = new ArrayList<>();
  private final Engine engine;
  private final int turn;
  private @Nullable Memory memory;
  private JsonNode input = NullNode.instance;
  private long postedBytes;

  Sandbox(String file, Settings settings) {
    this.file = file;
    this.settings = settings;
    int pages = (int) (settings.maxMemoryBytes() / Memory.PAGE_SIZE);
    var call =
        new HostFunction(
            "call",
            List.of(JsonNode.class),
            JsonNode.class,
            values -> receive((JsonNode) values.getFirst()));
    engine =
        Engine.builder()
            .withObjectMapper(MAPPER)
            .withMemoryFactory(
                limits ->
                    memory = new ByteArrayMemory(new MemoryLimits(limits.initialPages(), pages)))
            .addBuiltins(Builtins.builder("host").add(call).build())
            .withCache(Bytecode.SHARED)
            .build();
    engine.exec(engine.compileRaw(PRELUDE));
    turn = engine.compileRaw(TURN);
  }

  static ObjectNode message(String op) {
    return MAPPER.createObjectNode().put("op", op);
  }

  static String resource(String name) {
    try {
      return Resources.toString(Resources.getResource(Sandbox.class, name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Runs one turn, on a platform thread: only that has a stack of a chosen size and a processor
   * clock, and a spinning virtual thread would starve the others.
   *
   * @throws WorkbenchException if the script had to be stopped; the sandbox is then unusable
   */
  List<JsonNode> turn(JsonNode message) throws InterruptedException {
    input = message;
    posted.clear();
    postedBytes = 0;
    FutureTask<Boolean> work = new FutureTask<>(() -> engine.exec(turn), true);
    Thread thread =
        Thread.ofPlatform().name("workbench-script").daemon().stackSize(STACK_BYTES).start(work);
    try {
      while (!thread.join(WATCH_INTERVAL)) {
        long used = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.threadId());
        if (used > settings.maxComputeTime().toNanos()) {
          throw spinning();
        }
      }
      work.get();
      return List.copyOf(posted);
    } catch (ExecutionException e) {
      throw explain(requireNonNull(e.getCause()));
    } finally {
      stop(thread);
    }
  }

  private static void stop(Thread thread) {
    boolean interrupted = Thread.interrupted();
    while (thread.isAlive()) {
      thread.interrupt();
      try {
        thread.join(WATCH_INTERVAL);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private JsonNode receive(JsonNode message) {
    return switch (message.path("op").asText()) {
      case "input" -> input;
      case "complaint" ->
          JsonParseErrors.about(message.path("text").asText())
              .<JsonNode>map(TextNode::valueOf)
              .orElse(NullNode.instance);
      case "intl" -> locales.answer(message);
      default -> {
        // What is posted piles up on the host's heap until the turn ends.
        postedBytes += MESSAGE_OVERHEAD + message.toString().length();
        if (postedBytes > settings.maxMemoryBytes()) {
          throw outOfMemory();
        }
        posted.add(message);
        yield NullNode.instance;
      }
    };
  }

  /**
   * Whether an odd ending may come from a failed allocation, which QuickJS cannot always report.
   */
  boolean nearlyFull() {
    return memoryBytes() > settings.maxMemoryBytes() * 0.9;
  }

  WorkbenchException outOfMemory() {
    return stopped(
        "ran out of memory: its limit is "
            + settings.maxMemoryBytes() / MEBIBYTE
            + " MiB. Look for a loop that never stops adding.");
  }

  WorkbenchException stopped(String why) {
    return new WorkbenchException(file + ": the script " + why);
  }

  private WorkbenchException spinning() {
    long held = memoryBytes() / MEBIBYTE;
    return stopped(
        "was stopped after "
            + BigDecimal.valueOf(settings.maxComputeTime().toMillis(), 3)
                .stripTrailingZeros()
                .toPlainString()
            + " s of processor time without waiting for an agent"
            + (held > 8 ? ", holding " + held + " MiB of memory" : "")
            + ". It seems to spin: look for an endless loop.");
  }

  private WorkbenchException explain(Throwable crash) {
    if (crash instanceof WorkbenchException refusal) {
      return refusal;
    }
    String text = String.valueOf(crash.getMessage());
    // The guest's stack grows down towards address zero.
    if (crash instanceof StackOverflowError
        || text.contains("address: -")
        || text.contains("call stack exhausted")) {
      return stopped(
          "overflowed its stack: calls or data are nested too deeply. Look for endless recursion.");
    }
    if (crash instanceof OutOfMemoryError
        || nearlyFull()
        || text.contains("memory allocation")
        || text.contains("out of memory")) {
      return outOfMemory();
    }
    return new WorkbenchException(file + ": the script could not go on: " + text, crash);
  }

  private long memoryBytes() {
    return (long) requireNonNull(memory).pages() * Memory.PAGE_SIZE;
  }

  @Override
  public void close() {
    engine.close();
  }

  /** Keeps the two programs above compiled, for all sandboxes. */
  private static final class Bytecode implements ScriptCache {
    static final Bytecode SHARED = new Bytecode();

    private final Map<ByteBuffer, byte[]> compiled = new ConcurrentHashMap<>();

    @Override
    public boolean exists(byte[] source) {
      return compiled.containsKey(ByteBuffer.wrap(source));
    }

    @Override
    public void set(byte[] source, byte[] bytecode) {
      compiled.put(ByteBuffer.wrap(source), bytecode);
    }

    @Override
    public byte[] get(byte[] source) {
      return requireNonNull(compiled.get(ByteBuffer.wrap(source)));
    }
  }
}
