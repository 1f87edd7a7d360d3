package io.agentworkbench.templates.blocks.internal.acceptance;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A port for a server that may take minutes to listen on it. It lies below those that Linux and
 * macOS hand to whoever asks for any, and other runs see the claim: a UDP socket of that number.
 */
final class Port implements AutoCloseable {
  private static final int LOWEST = 20_000;
  private static final int HIGHEST = 30_000;
  private static final int MOST_TRIES = 100;
  private static final Duration PAUSE = Duration.ofMillis(100);

  /** A server in a container stops some time after the command that started it. */
  private static final Duration PATIENCE = Duration.ofSeconds(12);

  private final DatagramSocket claim;

  private Port(DatagramSocket claim) {
    this.claim = claim;
  }

  static Port claim() throws IOException {
    for (int tries = 0; tries < MOST_TRIES; tries++) {
      int number = ThreadLocalRandom.current().nextInt(LOWEST, HIGHEST);
      try {
        DatagramSocket claim = new DatagramSocket(number, InetAddress.getLoopbackAddress());
        if (!answers(number)) {
          return new Port(claim);
        }
        claim.close();
      } catch (SocketException taken) {
        // The next may be free.
      }
    }
    throw new IOException("No port from " + LOWEST + " to " + HIGHEST + " is free for the server.");
  }

  int number() {
    return claim.getLocalPort();
  }

  static boolean answers(int number) {
    for (InetAddress address :
        List.of(InetAddresses.forString("127.0.0.1"), InetAddresses.forString("::1"))) {
      try (Socket socket = new Socket()) {
        socket.connect(new InetSocketAddress(address, number), 1_000);
        return true;
      } catch (IOException silent) {
        // A server may listen on either.
      }
    }
    return false;
  }

  /** Whether it stops answering, as it does if what answered was a product that has been ended. */
  static boolean fallsSilent(int number) throws InterruptedException {
    long began = System.nanoTime();
    while (answers(number)) {
      if (System.nanoTime() - began > PATIENCE.toNanos()) {
        return false;
      }
      Thread.sleep(PAUSE);
    }
    return true;
  }

  @Override
  public void close() {
    claim.close();
  }
}
