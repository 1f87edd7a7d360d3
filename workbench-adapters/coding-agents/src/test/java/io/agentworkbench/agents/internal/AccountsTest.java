package io.agentworkbench.agents.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.internal.json.Json;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AccountsTest {
  @Test
  void aKeyComesBeforeASubscriptionAndAnUnknownLogInIsNotGuessed() {
    var subscribed = Json.object().put("authMethod", "claude.ai").put("email", "me@example.com");

    assertThat(Accounts.ofClaudeCode(subscribed, Map.of()))
        .contains("your Claude subscription (me@example.com)");
    assertThat(Accounts.ofClaudeCode(subscribed, Map.of("ANTHROPIC_API_KEY", "k")))
        .contains("the API key in ANTHROPIC_API_KEY");
    assertThat(Accounts.ofClaudeCode(Json.object().put("authMethod", "new"), Map.of())).isEmpty();
  }

  @Test
  void noPartOfAKeyIsRepeated() {
    assertThat(Accounts.ofCodex("API key configured - sk-dummy***bcdef"))
        .contains("the API key that `codex login` stored");
  }

  @Test
  void piNamesEveryProviderThatMightBeCalled() {
    String models = "provider  model\none  a\none  b\ntwo  c\n";

    assertThat(Accounts.ofPi(models, Optional.of("two/c"), Optional.empty()).orElseThrow())
        .endsWith("provider 'two'");
    assertThat(Accounts.ofPi(models, Optional.empty(), Optional.empty()).orElseThrow())
        .endsWith("provider 'one' or 'two'");
  }
}
