package io.agentworkbench.temporal.internal;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import io.agentworkbench.spi.ArtifactStore;
import io.temporal.api.common.v1.Payload;
import io.temporal.payload.codec.PayloadCodec;
import io.temporal.payload.codec.PayloadCodecException;
import io.temporal.payload.context.HasWorkflowSerializationContext;
import io.temporal.payload.context.SerializationContext;
import io.temporal.workflow.unsafe.WorkflowUnsafe;
import java.io.IOException;
import java.util.List;
import java.util.Objects;

/**
 * Keeps large payloads in the artifact store, since Temporal refuses one of 2 MB and a history of
 * 50 MB. They go among the artifacts of their run, and so are deleted with it.
 */
record ByReference(ArtifactStore store, String runId) implements PayloadCodec {
  /** Holds a payload of which the SDK does not say whose it is. */
  static final String NO_RUN = "temporal-payloads";

  private static final String FOLDER = ".temporal-payloads/";
  private static final int LARGEST_INLINE = 64 * 1024;
  private static final String RUN_KEY = "run";
  private static final String ENCODING_KEY = "encoding";
  private static final ByteString ENCODING = ByteString.copyFromUtf8("workbench/reference");

  @Override
  public PayloadCodec withContext(SerializationContext context) {
    return context instanceof HasWorkflowSerializationContext run
        ? new ByReference(store, Objects.requireNonNullElse(run.getWorkflowId(), NO_RUN))
        : this;
  }

  @Override
  public List<Payload> encode(List<Payload> payloads) {
    return payloads.stream()
        .map(
            payload ->
                payload.getSerializedSize() <= LARGEST_INLINE
                    ? payload
                    : outsideWorkflowTime(() -> put(payload)))
        .toList();
  }

  @Override
  public List<Payload> decode(List<Payload> payloads) {
    return payloads.stream()
        .map(
            payload ->
                ENCODING.equals(payload.getMetadataMap().get(ENCODING_KEY))
                    ? outsideWorkflowTime(() -> get(payload))
                    : payload)
        .toList();
  }

  private Payload put(Payload payload) throws IOException {
    byte[] bytes = payload.toByteArray();
    String path = FOLDER + Hashing.sha256().hashBytes(bytes);
    store.write(runId, path, bytes);
    return Payload.newBuilder()
        .putMetadata(ENCODING_KEY, ENCODING)
        .putMetadata(RUN_KEY, ByteString.copyFromUtf8(runId))
        .setData(ByteString.copyFromUtf8(path))
        .build();
  }

  private Payload get(Payload reference) throws IOException {
    return Payload.parseFrom(
        store.read(
            reference.getMetadataOrThrow(RUN_KEY).toStringUtf8(),
            reference.getData().toStringUtf8()));
  }

  private interface Transfer {
    Payload run() throws IOException;
  }

  private static Payload outsideWorkflowTime(Transfer transfer) {
    return WorkflowUnsafe.deadlockDetectorOff(
        () -> {
          try {
            return transfer.run();
          } catch (IOException e) {
            throw new PayloadCodecException(
                "A large value cannot be moved to or from the artifact store, which all clients and workers must share (by default, by using one state folder): "
                    + e,
                e);
          }
        });
  }
}
