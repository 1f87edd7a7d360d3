package io.agentworkbench.engine.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import com.google.common.collect.Ordering;
import com.google.common.hash.Hashing;
import io.agentworkbench.internal.json.Json;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Map;

/**
 * A digest of JSON values that ignores the order of keys and the spelling of numbers. It is part of
 * the journal's format: changing it makes every stored run repeat its work.
 */
public final class Fingerprint {
  private static final int BYTES = 16;
  private static final Comparator<Map.Entry<String, JsonNode>> BY_NAME = Map.Entry.comparingByKey();

  // Gathered first, since feeding a digest piece by piece is slow.
  private ByteBuffer canonical = ByteBuffer.allocate(192);

  private Fingerprint() {}

  /** The fingerprint of the values, each taken as JSON. */
  public static String of(Object... values) {
    Fingerprint fingerprint = new Fingerprint();
    for (Object value : values) {
      fingerprint.add(Json.tree(value));
    }
    return HexFormat.of()
        .formatHex(Hashing.sha256().hashBytes(fingerprint.canonical.flip()).asBytes(), 0, BYTES);
  }

  private void add(JsonNode node) {
    switch (node.getNodeType()) {
      case OBJECT -> {
        open('{', node.size(), 0);
        Collection<Map.Entry<String, JsonNode>> properties = node.properties();
        if (node.size() > 1 && !Comparators.isInOrder(properties, BY_NAME)) {
          properties = Ordering.from(BY_NAME).sortedCopy(properties);
        }
        for (Map.Entry<String, JsonNode> property : properties) {
          add('"', property.getKey());
          add(property.getValue());
        }
      }
      case ARRAY -> {
        open('[', node.size(), 0);
        node.forEach(this::add);
      }
      case BOOLEAN, NULL -> add('!', node.asText());
      case NUMBER -> {
        if (Double.isFinite(node.doubleValue())) {
          BigDecimal number =
              node.isIntegralNumber() ? node.decimalValue() : new BigDecimal(node.asText());
          add('#', number.stripTrailingZeros().toString());
        } else {
          add('"', node.asText());
        }
      }
      default -> add('"', node.asText());
    }
  }

  private void add(char kind, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    open(kind, text.length(), bytes.length).put(bytes);
  }

  private ByteBuffer open(char kind, int size, int room) {
    int needed = 1 + Integer.BYTES + room;
    if (canonical.remaining() < needed) {
      canonical = ByteBuffer.allocate(2 * canonical.position() + needed).put(canonical.flip());
    }
    return canonical.put((byte) kind).putInt(size);
  }
}
