package io.agentworkbench.cli.internal.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.PlainText;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ShellTest {
  @Test
  void printsLargeJsonInPiecesWithoutSplittingACharacter() {
    List<Integer> sizes = new ArrayList<>();
    ByteArrayOutputStream out =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int offset, int length) {
            sizes.add(length);
            super.write(bytes, offset, length);
          }
        };
    JsonNode json = Json.object().put("output", "a\uD83D\uDE00".repeat(400_000) + (char) 0x9b);

    new Shell(
            Path.of(""),
            Map.of(),
            InputStream.nullInputStream(),
            out,
            OutputStream.nullOutputStream(),
            Optional::empty)
        .print(json);

    assertThat(out.toString(UTF_8)).isEqualTo(PlainText.visible(json.toString()) + "\n");
    assertThat(sizes).allMatch(size -> size < 200_000);
  }
}
