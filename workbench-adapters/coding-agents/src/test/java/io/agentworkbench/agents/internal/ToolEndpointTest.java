package io.agentworkbench.agents.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Shape;
import io.agentworkbench.spi.ToolResult;
import io.agentworkbench.spi.ToolSpec;
import io.agentworkbench.testing.FakeAgentContext;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ToolEndpointTest {
  private static final List<ToolSpec> TOOLS =
      List.of(new ToolSpec("refund", "Pays.", Shape.toJson(Map.of("type", "object")), false));

  @TempDir Path folder;
  private final List<String> calls = new CopyOnWriteArrayList<>();
  private final CountDownLatch running = new CountDownLatch(1);
  private final Semaphore bank = new Semaphore(0);

  private ToolEndpoint endpoint() throws IOException {
    return new ToolEndpoint(
        TOOLS,
        new FakeAgentContext(folder)
            .servingTools(
                request -> {
                  calls.add(request.arguments().toString());
                  running.countDown();
                  bank.acquireUninterruptibly();
                  return new ToolResult(request, "receipt " + calls.size(), false);
                }));
  }

  private record Client(SocketChannel socket, BufferedReader in) implements AutoCloseable {
    static Client of(ToolEndpoint endpoint, String key) throws IOException {
      SocketChannel socket =
          SocketChannel.open(UnixDomainSocketAddress.of(endpoint.command().getLast()));
      return new Client(
              socket,
              new BufferedReader(new InputStreamReader(Channels.newInputStream(socket), UTF_8)))
          .send(key);
    }

    Client send(String line) throws IOException {
      Channels.newOutputStream(socket).write((line.replace('\'', '"') + "\n").getBytes(UTF_8));
      return this;
    }

    Client call(int id, String tool) throws IOException {
      return send(
          "{'jsonrpc':'2.0','id':"
              + id
              + ",'method':'tools/call','params':{'name':'"
              + tool
              + "','arguments':{'amount':0.10000000000000000001}}}");
    }

    String next() throws IOException {
      return in.readLine();
    }

    @Override
    public void close() throws IOException {
      socket.close();
    }
  }

  @Test
  void onlyItsOwnKeyOpensItAndOnlyWhileTheCallLasts() throws IOException {
    bank.release(9);
    ToolEndpoint mine = endpoint();
    try (ToolEndpoint other = endpoint();
        Client own = Client.of(mine, mine.key());
        Client stranger = Client.of(mine, other.key())) {
      assertThat(stranger.next()).isNull();
      assertThat(own.send("junk").next()).contains("-32700");
      assertThat(own.call(1, "wire").next()).contains("error", "wire");
      assertThat(own.call(2, "refund").next()).contains("receipt 1");
      assertThat(String.join(" ", mine.command())).doesNotContain(mine.key());

      mine.close();

      assertThat(own.next()).isNull();
      assertThatThrownBy(() -> Client.of(mine, mine.key())).isInstanceOf(IOException.class);
      assertThat(Path.of(mine.command().getLast()).getParent()).doesNotExist();
    }
    assertThat(calls).containsExactly("{\"amount\":0.10000000000000000001}");
  }

  @Test
  void aClientThatGaveUpAndAsksAgainGetsTheFirstCallsResult() throws Exception {
    try (ToolEndpoint endpoint = endpoint();
        Client client = Client.of(endpoint, endpoint.key())) {
      client.call(1, "refund");
      running.await();
      client.send("{'jsonrpc':'2.0','method':'notifications/cancelled','params':{'requestId':1}}");
      assertThat(client.send("{'jsonrpc':'2.0','id':2,'method':'ping'}").next())
          .contains("\"id\":2");
      bank.release(9);

      assertThat(client.call(3, "refund").next()).contains("\"id\":3", "receipt 1");
      assertThat(client.call(4, "refund").next()).contains("receipt 2");
    }
  }
}
