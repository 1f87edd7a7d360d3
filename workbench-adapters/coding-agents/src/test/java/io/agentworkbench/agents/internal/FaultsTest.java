package io.agentworkbench.agents.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.agent.Usage;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FaultsTest {
  private final Faults faults = new Faults("It", "install it", "log in");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          429 | You've hit your weekly limit             | FATAL     | usage limit
          0   | 429: {"code":"insufficient_quota"}       | FATAL     | usage limit
          400 | Your credit balance is too low           | FATAL     | usage limit
          0   | unexpected status 403 Forbidden          | FATAL     | log in
          400 | API key not valid.                       | FATAL     | log in
          400 | The model `gpt-9` does not exist         | FATAL     | correct the model
          0   | API Error: 529 Overloaded                | TRANSIENT | try again
          0   | We are experiencing high demand.         | TRANSIENT | try again
          0   | Connection error.                        | TRANSIENT | try again
          400 | The prompt has 500 tokens too many       | CALL      | tokens too many
          400 | The tool 'connection' has a bad schema   | CALL      | bad schema
          0   | Something new                            | CALL      | Something new
          """)
  void sortsFailures(int status, String message, Kind kind, String words) {
    AgentException failure = faults.reported(status, message, Usage.tokens(1, 2));

    assertThat(failure.kind()).isEqualTo(kind);
    assertThat(failure.getMessage()).contains(words);
    assertThat(failure.usage()).isEqualTo(Usage.tokens(1, 2));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "You've hit your session limit",
        "You've reached your Fable limit",
        "You're out of usage credits",
        "Your org is out of usage · add funds to continue",
        "Your org is out of usage · contact your admin",
        "Your seat type doesn't include usage credits",
        "Your seat type doesn't include usage",
        "Your usage allocation has been disabled by your admin",
        "Your group's usage limit is set to $0",
        "Fable 5 requires usage credits",
        "You're out of extra usage",
        "Your seat type doesn't include extra usage",
        "Your workspace is out of credits. Add credits to continue.",
        "You hit your spend cap set in your workspace.",
        "Failed to authenticate: OAuth session expired and could not be refreshed"
      })
  void spentCreditAndALapsedLogInStopTheRun(String message) {
    for (int status : List.of(0, 429)) {
      assertThat(faults.reported(status, message, Usage.unknown()).kind()).isEqualTo(Kind.FATAL);
    }
  }

  @Test
  void aThrottleIsNoUsageLimit() {
    assertThat(
            faults
                .reported(
                    0,
                    "API Error: Server is temporarily limiting requests (not your usage limit)",
                    Usage.unknown())
                .kind())
        .isEqualTo(Kind.TRANSIENT);
  }

  @Test
  void aCauseThatTheProgramNamesNeedsNoKnownWording() {
    assertThat(
            faults
                .reported(Optional.of(Faults.Cause.LIMIT), 429, "Something new", Usage.unknown())
                .kind())
        .isEqualTo(Kind.FATAL);
    assertThat(
            faults
                .reported(Optional.of(Faults.Cause.PASSING), 0, "Something new", Usage.unknown())
                .kind())
        .isEqualTo(Kind.TRANSIENT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Please try again in 20s. | PT20S",
        "Please retry in 1.5s | PT1.5S",
        "Try again in 250ms | PT0.25S",
        "Your quota will reset after 3h2m5s. | PT3H2M5S",
        "Try again in ~42 min. | PT42M",
        "try again in 2 days 3 hours | PT51H"
      })
  void aWaitInWordsIsRead(String message, Duration wait) {
    assertThat(faults.reported(429, message, Usage.unknown()).retryAfter()).hasValue(wait);
  }

  @Test
  void aResetInLocalTimeIsRead() {
    ZonedDateTime now = ZonedDateTime.parse("2026-12-31T18:00+09:00");
    assertThat(RetryTimes.until("Try again at 8:57 PM.", now)).hasValue(Duration.ofMinutes(178));
    assertThat(RetryTimes.until("or try again at Jan 1st, 2027 12:00 AM.", now))
        .hasValue(Duration.ofMinutes(361));
    assertThat(RetryTimes.until("Try again at 88:57 PM.", now)).isEmpty();
  }

  @Test
  void aLongOutputIsCutToOneLineOfItsEnd() {
    assertThat(Faults.ending("word\n".repeat(1000) + "cause"))
        .startsWith("... word ")
        .endsWith("word cause")
        .hasSizeLessThan(410);
  }
}
