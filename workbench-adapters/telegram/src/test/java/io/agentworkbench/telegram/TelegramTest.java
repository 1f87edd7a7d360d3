package io.agentworkbench.telegram;

import static io.agentworkbench.telegram.StandInTelegram.TOKEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import io.agentworkbench.server.chat.Channel;
import io.agentworkbench.spi.Launcher;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TelegramTest {
  @AutoClose private final StandInTelegram server = new StandInTelegram();

  @AutoClose
  private final Telegram bot = new Telegram(new BotApi(TOKEN, server.address(), server::pass));

  TelegramTest() throws IOException {}

  @Test
  void whatIsNotConfirmedComesAgainUnderTheSameId() throws Exception {
    for (int i = 0; i < 101; i++) {
      server.say(7, "m" + i);
    }
    assertThat(bot.receive()).hasSize(100);
    List<Channel.Incoming> last = bot.receive();

    try (Telegram restarted = Telegram.bot(TOKEN, server.address())) {
      assertThat(restarted.receive()).hasSize(1).isEqualTo(last);
    }
  }

  @Test
  void updatesThatAreNumberedAnewAreNotSkipped() throws Exception {
    server.say(7, "before");
    bot.receive();
    FutureTask<List<Channel.Incoming>> waiting = new FutureTask<>(bot::receive);
    Thread.startVirtualThread(waiting);
    server.awaitPolls(2);
    server.numberUpdatesFrom(5);
    server.say(7, "after");
    assertThat(waiting.get()).hasSize(1);
    server.say(7, "later");

    assertThat(bot.receive()).singleElement().asString().contains("later");
  }

  @Test
  void aFloodLimitIsWaitedOutInFull() throws Exception {
    server.say(7, "hello");
    server.flood(35);

    bot.send("7", "once", List.of());

    assertThat(server.sent()).hasSize(1);
    assertThat(server.refusals()).isEqualTo(1);
  }

  @Test
  void noFailureHoldsTheToken() throws Exception {
    try (Telegram wrong = Telegram.bot(TOKEN + "x", server.address())) {
      assertThatThrownBy(wrong::receive)
          .hasMessageContainingAll("401", "Check the bot's token")
          .satisfies(TelegramTest::holdsNoToken);
    }
    assertThatThrownBy(() -> Telegram.bot(TOKEN + " ?", server.address()))
        .hasMessageContaining("not the token")
        .satisfies(TelegramTest::holdsNoToken);

    FutureTask<List<Channel.Incoming>> waiting = new FutureTask<>(bot::receive);
    Thread.startVirtualThread(waiting);
    server.awaitPolls(1);
    server.close();
    assertThatThrownBy(waiting::get)
        .hasMessageContaining("cannot be reached")
        .satisfies(TelegramTest::holdsNoToken);
  }

  private static void holdsNoToken(Throwable failure) {
    assertThat(Throwables.getStackTraceAsString(failure)).doesNotContain(TOKEN.substring(5));
  }

  @Test
  void theTokenIsNotSentInTheClear() {
    assertThatThrownBy(() -> Telegram.bot(TOKEN, URI.create("http://bots.invalid")))
        .hasMessageContaining("https://");
  }

  @Test
  void noProcessInheritsTheToken() throws Exception {
    ProcessBuilder env = new ProcessBuilder("env");
    env.environment().clear();
    env.environment().put(Telegram.TOKEN_VARIABLE, TOKEN);
    env.environment().put("OTHER", "kept");

    assertThat(Launcher.here(env).inputReader().lines())
        .contains("OTHER=kept")
        .noneMatch(line -> line.contains(TOKEN));
  }
}
