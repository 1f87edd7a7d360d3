package io.agentworkbench.agents.internal;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;

/**
 * The MCP server that an agent's program starts: it joins its standard streams to the socket of a
 * {@link ToolEndpoint}. It runs from a copy of this one class file, so it can use only the JDK.
 */
public final class ToolBridge {
  static final String KEY_VARIABLE = "WORKBENCH_TOOLS_KEY";

  private ToolBridge() {}

  public static void main(String[] arguments) throws IOException {
    try (SocketChannel socket = SocketChannel.open(UnixDomainSocketAddress.of(arguments[0]))) {
      OutputStream requests = Channels.newOutputStream(socket);
      requests.write((System.getenv(KEY_VARIABLE) + "\n").getBytes(StandardCharsets.UTF_8));
      Thread.ofPlatform()
          .daemon()
          .start(
              () -> {
                try {
                  System.in.transferTo(requests);
                  socket.shutdownOutput();
                } catch (IOException e) {
                  // The endpoint has gone, which the other direction finds too.
                }
              });
      Channels.newInputStream(socket).transferTo(new FileOutputStream(FileDescriptor.out));
    }
  }
}
