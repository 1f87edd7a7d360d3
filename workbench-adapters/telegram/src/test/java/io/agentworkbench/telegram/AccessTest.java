package io.agentworkbench.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.telegram.StandInTelegram.Sent;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class AccessTest extends Gateway {
  @Test
  void strangersAndGroupsGetNothingAndStartNothing() throws Exception {
    telegram.say(STRANGER, "Ship it");
    telegram.say(STRANGER, "/pair ");
    telegram.post(
        "message",
        ME,
        message ->
            message.put("text", "Ship it").putObject("chat").put("id", -9).put("type", "group"));

    telegram.awaitConfirmed();
    assertThat(telegram.sent()).isEmpty();
    assertThat(workbench.runs()).isEmpty();
    assertThat(problems).singleElement().asString().contains("user 3 is neither");
  }

  @Test
  void forwardedEditedAndWordlessMessagesAreNotActedOn() throws Exception {
    telegram.post("message", ME, it -> it.put("text", "Ship it").putObject("forward_origin"));
    telegram.post("edited_message", ME, it -> it.put("text", "Ship it"));
    telegram.post("message", ME, it -> it.putObject("voice"));

    telegram.take("a forwarded message");
    telegram.take("an edited message");
    telegram.take("not text");
    assertThat(workbench.runs()).isEmpty();
  }

  @Test
  void aCodePairsOneUserWithinTenMinutesAndForGood() throws Exception {
    String expired = chat.pairingCode();
    clock.advance(Duration.ofMinutes(10));
    telegram.say(STRANGER, "/pair " + expired);
    telegram.awaitConfirmed();
    String code = chat.pairingCode();
    telegram.say(STRANGER, "/pair " + expired);
    telegram.say(4, "/pair " + code);
    telegram.say(STRANGER, "/pair " + code);
    telegram.awaitConfirmed();
    stop();

    start("ship");
    telegram.say(STRANGER, "/status");
    telegram.say(4, "/status");

    telegram.take("You have no runs");
    assertThat(telegram.sent()).map(Sent::chat).containsExactly(4L, 4L);
    assertThat(folder.resolve("chat.json")).content().doesNotContain(code);
  }

  @Test
  void nobodyReachesAnothersRunOrOneOfAProjectThatIsNoLongerServed() throws Exception {
    Sent question = asked("Plan");
    String run = onlyRun().runId();

    telegram.press(COLLEAGUE, question.id(), question.data("Approve"));
    telegram.take("belongs to no question");
    for (String command : new String[] {"/cancel %s", "/status %s", "/steer %s Stop"}) {
      telegram.say(COLLEAGUE, command.replace("%s", run));
      telegram.take("no such run");
    }
    telegram.awaitConfirmed();
    stop();
    start("order");
    telegram.press(question, "Approve");
    telegram.take("no such run");
    telegram.say(ME, "/project ship");
    telegram.take("no such project");

    assertThat(onlyRun().questions()).hasSize(1);
    assertThat(onlyRun().notes()).isEmpty();
  }

  @Test
  void aTokenThatIsPastedIntoTheChatReachesNoJournal() throws Exception {
    agents.onStep("plan").answer("Plan");

    telegram.say(ME, "Use " + StandInTelegram.TOKEN);

    telegram.take("To ask for changes");
    assertThat(onlyRun().input().asText()).isEqualTo("Use 4242:[bot token]");
  }
}
