package io.agentworkbench.postgres;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The way from an instance to the test's server, which the test can cut. */
final class Link implements AutoCloseable {
  private final ServerSocket entrance = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final int target;
  private volatile boolean cut;

  Link(int target) throws IOException {
    this.target = target;
    Thread.startVirtualThread(this::accept);
  }

  String url(String direct) {
    return direct.replace(":" + target + "/", ":" + entrance.getLocalPort() + "/");
  }

  /** From now on all bytes vanish, and neither side is told. */
  void cut() {
    cut = true;
  }

  /** New connections work again. Those that have lost bytes are reset. */
  void mend() throws IOException {
    cut = false;
    reset();
  }

  private void reset() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  private void accept() {
    while (!entrance.isClosed()) {
      try {
        Socket client = entrance.accept();
        try {
          Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
          Thread.startVirtualThread(() -> pump(client, server));
          Thread.startVirtualThread(() -> pump(server, client));
        } catch (IOException serverIsDown) {
          client.close();
        }
      } catch (IOException closed) {
        // The loop ends.
      }
    }
  }

  private void pump(Socket from, Socket to) {
    sockets.add(from);
    try (from;
        to) {
      from.setTcpNoDelay(true);
      byte[] bytes = new byte[16384];
      for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
        if (!cut) {
          to.getOutputStream().write(bytes, 0, count);
        }
      }
    } catch (IOException ended) {
      // Both sides are closed now.
    } finally {
      sockets.remove(from);
    }
  }

  @Override
  public void close() throws IOException {
    entrance.close();
    reset();
  }
}
