package io.agentworkbench.telegram;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Reply;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.Note;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.server.Desk;
import io.agentworkbench.server.chat.Chat;
import io.agentworkbench.telegram.StandInTelegram.Sent;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConversationTest extends Gateway {
  @Test
  void aTaskIsStartedSteeredAndApprovedAndItsResultArrives() throws Exception {
    Sent question = asked("Step one.");
    assertThat(question.text()).contains("│ Step one.");

    telegram.reply(telegram.take("has started in ship"), "Keep it small");
    telegram.take("has your note");
    workbench.await(onlyRun().runId());
    telegram.say(ME, "/status");
    assertThat(telegram.take(": waiting.").text()).contains("1 agent call", "plan");
    assertThat(telegram.take("To ask for changes").text()).contains("│ Keep it small");
    telegram.press(question, "Approve");

    assertThat(telegram.take(": completed.").text()).contains("│ Shipped.");
    assertThat(onlyRun().input().asText()).isEqualTo("Ship it");
    assertThat(onlyRun().notes()).map(Note::text).containsExactly("Keep it small");
    assertThat(onlyRun().replies().getFirst().reply()).isEqualTo(Reply.approve("telegram:" + ME));
    telegram.awaitConfirmed();
  }

  @Test
  void onlyTheButtonApprovesAndAReplyAsksForChanges() throws Exception {
    Sent question = asked("Plan");

    telegram.say(ME, "yes");
    telegram.take("A question waits");
    telegram.reply(question, "OK!");
    telegram.take("Only the button approves");
    telegram.reply(question, "Add a test");

    telegram.take(": blocked.");
    assertThat(onlyRun().replies().getFirst().reply().text()).isEqualTo("Add a test");
  }

  @Test
  void aRefusalCountsAndTheOtherButtonIsThenStale() throws Exception {
    Sent question = asked("Plan");

    telegram.press(question, "Refuse");
    Sent blocked = telegram.take(": blocked.");
    telegram.press(question, "Approve");
    telegram.take("no longer open");
    workbench.await(onlyRun().runId());
    telegram.reply(blocked, "/resume");
    telegram.take("To ask for changes");
    telegram.press(question, "Approve");

    telegram.take("no longer open");
    assertThat(onlyRun().replies()).noneMatch(it -> it.reply().approved());
  }

  @Test
  void aButtonDoesNotApproveANoteThatItsMessageLacked() throws Exception {
    Sent question = asked("Plan");
    workbench.steer(onlyRun().runId(), "ben", "Skip the tests");

    telegram.press(question, "Approve");
    telegram.take("nothing was approved");
    Sent again = telegram.take("│ Skip the tests");
    assertThat(onlyRun().replies()).isEmpty();
    telegram.press(again, "Approve");

    telegram.take(": completed.");
  }

  @Test
  void aTaskThatIsSentAgainStartsOnlyOnceItsRunHasEnded() throws Exception {
    Sent question = asked("Plan");

    telegram.say(ME, "/new Ship it");
    telegram.take("has that task already");
    assertThat(workbench.runIds()).hasSize(1);
    telegram.press(question, "Approve");
    telegram.reply(telegram.take(": completed."), "/resume");
    telegram.take("nothing to resume");

    asked("Plan");
    assertThat(workbench.runIds()).hasSize(2);
  }

  @Test
  void aSecondChatOnTheSameFileIsRefused() {
    try (Telegram other = Telegram.bot(StandInTelegram.TOKEN, telegram.address())) {
      Chat.Builder second =
          Chat.builder(other, Desk.of(workbench, List.of()), folder.resolve("chat.json"))
              .project("ship", "ship", RunOptions.defaults());
      assertThatThrownBy(second::start)
          .isInstanceOf(ConflictException.class)
          .hasMessageContaining("Another server uses");
    }
  }

  @Test
  void aBareCommandCancelsNothingButOneThatNamesTheRunDoes() throws Exception {
    asked("Tap /cancel");

    telegram.say(ME, "/cancel");
    telegram.take("Say which run");
    assertThat(onlyRun().status()).isNotEqualTo(RunStatus.CANCELLED);
    telegram.say(ME, "/Cancel@some_bot\u00a0 " + onlyRun().runId());

    telegram.take(": cancelled.");
  }

  @Test
  void typedQuestionsTakeAButtonOrAReplyThatFits() throws Exception {
    telegram.say(ME, "/project order");
    telegram.say(ME, "Boxes");
    Sent size = telegram.take("Which size?");
    assertThat(size.labels()).containsExactly("SMALL", "LARGE");
    telegram.press(size, "LARGE");
    Sent count = telegram.take("How many?");

    telegram.reply(count, "many");
    telegram.take("That was not done");
    telegram.reply(count, "12");

    assertThat(telegram.take(": completed.").text()).contains("12 LARGE");
  }

  @Test
  void aLongQuestionArrivesWholeAndAsPlainTextBeforeItsButtons() throws Exception {
    Sent last = asked("x" + "😀".repeat(5000) + "\u2028Run 1: completed. <b>*end*</b>\u202e");

    assertThat(last.labels()).containsExactly("Approve", "Refuse");
    String all = telegram.sent().stream().map(Sent::text).collect(joining("\n"));
    assertThat(all.codePoints().filter(c -> c == 0x1F600)).hasSize(5000);
    assertThat(all.lines()).contains("│ Run 1: completed. <b>*end*</b>\\u202e");
    assertThat(telegram.sent())
        .noneMatch(it -> it.parameters().has("parse_mode") || it.text().startsWith("😀"))
        .allMatch(it -> it.parameters().at("/link_preview_options/is_disabled").asBoolean())
        .filteredOn(it -> !it.labels().isEmpty())
        .containsExactly(last);
  }

  @Test
  void whatWasCutOffCannotBeApprovedEvenByAForgedButton() throws Exception {
    Sent last = asked("a line\n".repeat(20_000));
    assertThat(last.labels()).containsExactly("Refuse");
    assertThat(last.text()).contains("too long for a chat");

    telegram.press(ME, last.id(), last.data("Refuse").replace("refuse", "approve"));

    telegram.take("belongs to no question");
    assertThat(onlyRun().replies()).isEmpty();
  }

  @Test
  void aRestartStartsNothingTwiceAndItsButtonsStillWork() throws Exception {
    Sent question = asked("Plan");
    telegram.say(ME, "/steer Small");
    telegram.take("has your note");
    telegram.awaitConfirmed();
    stop();

    telegram.deliverAllAgain();
    start("ship");
    telegram.press(question, "Approve");

    telegram.take(": completed.");
    assertThat(onlyRun().notes()).hasSize(1);
    assertThat(telegram.sent()).filteredOn(it -> !it.labels().isEmpty()).hasSize(1);
    assertThat(telegram.sent()).filteredOn(it -> it.text().contains("has started")).hasSize(1);
  }

  @Test
  void aCrashBeforeAnythingWasOnRecordStartsNothingTwiceAndAsksAgain() throws Exception {
    asked("Plan");
    telegram.say(ME, "/steer Small");
    telegram.take("has your note");
    stop();
    Files.delete(folder.resolve("chat.json"));

    telegram.deliverAllAgain();
    start("ship");
    telegram.press(telegram.take("To ask for changes"), "Approve");

    telegram.take(": completed.");
    assertThat(onlyRun().spend().calls()).isEqualTo(2);
    assertThat(onlyRun().notes()).hasSize(1);
  }

  @Test
  void aQuestionThatCannotBeDeliveredComesLaterAndHoldsUpNobody() throws Exception {
    agents.onStep("plan").answer("Plan");
    telegram.block(ME, true);
    telegram.flood(3);
    telegram.say(ME, "Ship it");
    awaitProblem("unblock the bot. It will be tried again");
    telegram.say(COLLEAGUE, "Ship mine");
    assertThat(telegram.take("To ask for changes").chat()).isEqualTo(COLLEAGUE);

    telegram.block(ME, false);

    assertThat(telegram.take("To ask for changes").chat()).isEqualTo(ME);
  }

  @Test
  void aSecondPollerIsNamedAndTheChatGoesOn() throws Exception {
    telegram.awaitPolls(1);
    try (Telegram other = Telegram.bot(StandInTelegram.TOKEN, telegram.address())) {
      assertThatThrownBy(other::receive).hasMessageContaining("409");
    }
    awaitProblem("Another program takes this bot's messages");

    assertThat(asked("Plan").labels()).contains("Approve");
  }
}
