package io.agentworkbench.engine.internal.schema;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Shape;
import io.agentworkbench.agent.Usage;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class UsageFingerprintTest {
  record Released(
      OptionalLong inputTokens, OptionalLong outputTokens, Optional<BigDecimal> costUsd) {}

  @Test
  void aStoredTaskThatTookOrGaveAUsageKeepsItsRecord() {
    Released stored = new Released(OptionalLong.of(3), OptionalLong.of(4), Optional.empty());

    assertThat(Schemas.of(Shape.of(Usage.class)).fingerprint())
        .isEqualTo(Schemas.of(Shape.of(Released.class)).fingerprint());
    assertThat(Shape.toJson(Usage.tokens(3, 4))).isEqualTo(Shape.toJson(stored));
    assertThat(Shape.of(Usage.class).fromJson(Shape.toJson(stored))).isEqualTo(Usage.tokens(3, 4));
  }
}
