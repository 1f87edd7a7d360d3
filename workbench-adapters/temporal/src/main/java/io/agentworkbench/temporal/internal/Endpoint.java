package io.agentworkbench.temporal.internal;

import io.agentworkbench.WorkbenchException;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** A server's address, and how it and its client prove who they are. */
public final class Endpoint {
  private final String address;
  private boolean tls;
  private @Nullable String apiKey;
  private @Nullable Path authority;
  private List<Path> certificateAndKey = List.of();

  public Endpoint(String address) {
    this.address = address;
  }

  public void useTls() {
    tls = true;
  }

  public void apiKey(String key) {
    apiKey = key;
    useTls();
  }

  public void trust(Path certificates) {
    authority = certificates;
    useTls();
  }

  public void certificate(Path certificate, Path key) {
    certificateAndKey = List.of(certificate, key);
    useTls();
  }

  public WorkflowServiceStubs connect() {
    WorkflowServiceStubsOptions.Builder options =
        WorkflowServiceStubsOptions.newBuilder().setTarget(address);
    if (tls) {
      secure(options);
    }
    String key = apiKey;
    if (key != null) {
      options.addApiKey(() -> key);
    }
    try {
      return WorkflowServiceStubs.newServiceStubs(options.build());
    } catch (IllegalArgumentException e) {
      throw new WorkbenchException(
          "'"
              + address
              + "' is no address of a Temporal server. Write host:port, as in 127.0.0.1:7233.",
          e);
    }
  }

  private void secure(WorkflowServiceStubsOptions.Builder options) {
    try {
      SslContextBuilder context = GrpcSslContexts.forClient();
      if (authority != null) {
        context.trustManager(authority.toFile());
      }
      if (!certificateAndKey.isEmpty()) {
        context.keyManager(
            certificateAndKey.getFirst().toFile(), certificateAndKey.getLast().toFile());
      }
      options.setSslContext(context.build());
    } catch (SSLException | IllegalArgumentException e) {
      throw new WorkbenchException(
          "TLS to Temporal cannot be set up. "
              + e.getMessage()
              + ". Certificates must be PEM files, and a key an unencrypted PKCS #8 one, as `openssl pkey` writes it.",
          e);
    }
  }
}
