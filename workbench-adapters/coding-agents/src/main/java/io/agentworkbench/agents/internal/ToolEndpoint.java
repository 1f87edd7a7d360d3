package io.agentworkbench.agents.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.ToolSpec;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;

/**
 * Where one call's program reaches its Java tools. It is a socket in the file system, so it needs
 * no network, and works in a sandbox that has none. Whoever connects must first send a key that
 * only that program is given, and that is never on disk or on a command line.
 */
final class ToolEndpoint implements AutoCloseable {
  private final String key = UUID.randomUUID().toString();
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final ScratchFolder scratch;
  private final ServerSocketChannel socket;
  private final ToolProtocol protocol;

  ToolEndpoint(List<ToolSpec> tools, AgentContext context) throws IOException {
    protocol = new ToolProtocol(tools, context, threads);
    socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    scratch = ScratchFolder.create();
    try {
      copyBridge();
      socket.bind(UnixDomainSocketAddress.of(address()));
    } catch (IOException e) {
      close();
      throw new IOException(
          "its tools cannot be served at "
              + address()
              + " ("
              + e.getMessage()
              + "); if that path is long, set java.io.tmpdir to a short one",
          e);
    }
    context.expose(scratch.folder());
    context.expose(javaHome());
    threads.execute(this::accept);
  }

  /**
   * The command that an MCP client starts. It needs {@link #key} in {@link
   * ToolBridge#KEY_VARIABLE}.
   */
  List<String> command() {
    // A JVM prints its warnings to standard output, where they would break the protocol.
    return List.of(
        javaHome().resolve("bin/java").toString(),
        "-Xlog:disable",
        "-Xmx32m",
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-XX:-UsePerfData",
        "-cp",
        scratch.folder().toString(),
        ToolBridge.class.getName(),
        address().toString());
  }

  String key() {
    return key;
  }

  /** Whether a client has asked which tools there are. */
  boolean wasListed() {
    return protocol.wasListed();
  }

  /** Interrupting their threads closes the connections. */
  @Override
  public void close() throws IOException {
    try (scratch;
        socket) {
      threads.shutdownNow();
    }
  }

  private Path address() {
    return scratch.folder().resolve("s");
  }

  private static Path javaHome() {
    return Path.of(System.getProperty("java.home"));
  }

  /**
   * A class path would not do: this class may lie in a jar within a jar, or where the sandbox hides
   * it.
   */
  private void copyBridge() throws IOException {
    Path file = scratch.folder().resolve(ToolBridge.class.getName().replace('.', '/') + ".class");
    Files.createDirectories(requireNonNull(file.getParent()));
    try (InputStream code =
        requireNonNull(ToolBridge.class.getResourceAsStream("ToolBridge.class"))) {
      Files.copy(code, file);
    }
  }

  private void accept() {
    try {
      while (true) {
        SocketChannel client = socket.accept();
        try {
          threads.execute(() -> serve(client));
        } catch (RejectedExecutionException closed) {
          client.close();
        }
      }
    } catch (IOException closed) {
      // The call has ended.
    }
  }

  private void serve(SocketChannel client) {
    try (client) {
      InputStream in = new BufferedInputStream(Channels.newInputStream(client));
      byte[] expected = (key + "\n").getBytes(UTF_8);
      if (MessageDigest.isEqual(expected, in.readNBytes(expected.length))) {
        protocol.serve(in, Channels.newOutputStream(client));
      }
    } catch (IOException | RejectedExecutionException gone) {
      // The client has, or the call has ended. A client that is still wanted connects again.
    }
  }
}
