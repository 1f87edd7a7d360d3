package io.agentworkbench.cli.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.cli.CliFixture;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.temporal.api.workflowservice.v1.GetSystemInfoRequest;
import io.temporal.api.workflowservice.v1.GetSystemInfoResponse;
import io.temporal.api.workflowservice.v1.ListWorkflowExecutionsRequest;
import io.temporal.api.workflowservice.v1.ListWorkflowExecutionsResponse;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command against a gRPC server on loopback that speaks TLS, and knows of no runs. */
class TlsIT extends WorkflowServiceGrpc.WorkflowServiceImplBase implements ServerInterceptor {
  private final Set<String> seen = ConcurrentHashMap.newKeySet();
  private CliFixture cli;
  private Server server;

  @BeforeEach
  void certificates(@TempDir Path folder) throws Exception {
    cli = new CliFixture(folder);
    for (String name : List.of("server", "client")) {
      String line =
          "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=%s -addext subjectAltName=IP:127.0.0.1 -keyout %1$s.key -out %1$s.pem"
              .formatted(name);
      assertThat(
              new ProcessBuilder("sh", "-c", line).directory(cli.dir().toFile()).start().waitFor())
          .isZero();
    }
  }

  @AfterEach
  void stop() {
    server.shutdownNow();
  }

  @Test
  void anApiKeyIsSentOverTlsWithItsNamespace() throws IOException {
    serve(TlsServerCredentials.ClientAuth.NONE);
    cli.variable("TEMPORAL_API_KEY", "sample-key");
    runs("--tls-ca-path server.pem --namespace shop.a1b2").exits(0);
    assertThat(seen).containsExactly("Bearer sample-key for shop.a1b2");
  }

  @Test
  void aServerThatIsNotTrustedGetsNoKey() throws IOException {
    serve(TlsServerCredentials.ClientAuth.NONE);
    cli.variable("TEMPORAL_API_KEY", "sample-key");
    assertThat(runs("--tls").exits(2).err())
        .contains("TLS", "certification path")
        .doesNotContain("sample-key");
    assertThat(seen).isEmpty();
  }

  @Test
  void aClientShowsItsCertificate() throws IOException {
    serve(TlsServerCredentials.ClientAuth.REQUIRE);
    assertThat(runs("--tls-cert-path client.pem").exits(2).err()).contains("Give both");
    assertThat(runs("--tls-cert-path client.pem --tls-key-path missing").exits(2).err())
        .contains("missing", "PKCS #8");
    runs("--tls-ca-path server.pem --tls-cert-path client.pem --tls-key-path client.key").exits(0);
    assertThat(seen).containsExactly("null for default");
  }

  private CliFixture.Result runs(String options) {
    return cli.run(("runs --temporal 127.0.0.1:" + server.getPort() + " " + options).split(" "));
  }

  private void serve(TlsServerCredentials.ClientAuth clients) throws IOException {
    server =
        NettyServerBuilder.forAddress(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                TlsServerCredentials.newBuilder()
                    .keyManager(
                        cli.dir().resolve("server.pem").toFile(),
                        cli.dir().resolve("server.key").toFile())
                    .trustManager(cli.dir().resolve("client.pem").toFile())
                    .clientAuth(clients)
                    .build())
            .addService(this)
            .intercept(this)
            .build()
            .start();
  }

  @Override
  public void getSystemInfo(
      GetSystemInfoRequest request, StreamObserver<GetSystemInfoResponse> response) {
    response.onNext(GetSystemInfoResponse.getDefaultInstance());
    response.onCompleted();
  }

  @Override
  public void listWorkflowExecutions(
      ListWorkflowExecutionsRequest request,
      StreamObserver<ListWorkflowExecutionsResponse> response) {
    response.onNext(ListWorkflowExecutionsResponse.getDefaultInstance());
    response.onCompleted();
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    if (call.getMethodDescriptor().getFullMethodName().endsWith("ListWorkflowExecutions")) {
      seen.add(header(headers, "authorization") + " for " + header(headers, "temporal-namespace"));
    }
    return next.startCall(call, headers);
  }

  private static String header(Metadata headers, String name) {
    return headers.get(Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER));
  }
}
