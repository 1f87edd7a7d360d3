package io.agentworkbench.engine.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.agentworkbench.internal.json.EventJson;
import io.agentworkbench.run.RunEvent;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32C;

/** The bytes of the journal's lines. A record is a JSON object whose last field is its checksum. */
final class Lines {
  static final String FORMAT = "workbench-journal";
  static final int VERSION = 2;

  private static final int SEAL_LENGTH = seal(new byte[0], 0).length;
  private static final ObjectMapper MAPPER = EventJson.STORED;

  private Lines() {}

  static byte[] header() {
    return ("{\"format\":\"" + FORMAT + "\",\"version\":" + VERSION + "}\n").getBytes(UTF_8);
  }

  /** The line for a record's JSON, with its checksum and newline. */
  static byte[] sealed(byte[] json) {
    int body = json.length - 1;
    byte[] line = Arrays.copyOf(json, body + SEAL_LENGTH + 1);
    System.arraycopy(seal(json, body), 0, line, body, SEAL_LENGTH);
    line[line.length - 1] = '\n';
    return line;
  }

  /** Whether a line, without its newline, matches its checksum. */
  static boolean intact(byte[] line) {
    int end = line.length > 0 && line[line.length - 1] == '\r' ? line.length - 1 : line.length;
    int body = end - SEAL_LENGTH;
    return body > 0 && Arrays.equals(line, body, end, seal(line, body), 0, SEAL_LENGTH);
  }

  /** Surrogates are written as escapes, so that a lone one survives UTF-8. */
  static byte[] write(JsonNode json) throws IOException {
    return MAPPER.writeValueAsBytes(json);
  }

  static byte[] write(RunEvent event) throws IOException {
    return MAPPER.writeValueAsBytes(EventJson.stored(event));
  }

  static byte[] writeValue(Record value) throws IOException {
    return MAPPER.writeValueAsBytes(value);
  }

  static <T> T read(byte[] json, Class<T> type) throws IOException {
    return MAPPER.readValue(json, type);
  }

  /** The JSON of an intact line, without its checksum. */
  static byte[] unsealed(byte[] line) {
    int end = line[line.length - 1] == '\r' ? line.length - 1 : line.length;
    byte[] json = Arrays.copyOf(line, end - SEAL_LENGTH + 1);
    json[json.length - 1] = '}';
    return json;
  }

  static JsonNode parse(byte[] json) throws IOException {
    return MAPPER.readValue(json, JsonNode.class);
  }

  private static byte[] seal(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (",\"crc\":\"" + HexFormat.of().toHexDigits((int) crc.getValue()) + "\"}")
        .getBytes(UTF_8);
  }
}
