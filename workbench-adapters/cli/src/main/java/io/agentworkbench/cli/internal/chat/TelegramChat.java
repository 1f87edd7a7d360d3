package io.agentworkbench.cli.internal.chat;

import com.google.auto.service.AutoService;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Workflows;
import io.agentworkbench.cli.internal.serve.ServeExtension;
import io.agentworkbench.cli.internal.terminal.Shell;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.server.Desk;
import io.agentworkbench.server.chat.Chat;
import io.agentworkbench.telegram.Telegram;
import java.io.Closeable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Runs the Telegram bot whose token is in the environment. */
@AutoService(ServeExtension.class)
public final class TelegramChat implements ServeExtension {
  private static final String BY_INTENT = ":say";

  @Override
  public Optional<Closeable> start(Setup setup, Desk desk) {
    Shell shell = setup.shell();
    Path file = ChatSettings.file(shell);
    Optional<String> token = shell.variable(Telegram.TOKEN_VARIABLE);
    if (token.isEmpty()) {
      if (Files.exists(file)) {
        shell.note("Telegram is off, as " + Telegram.TOKEN_VARIABLE + " is not set.");
      }
      return Optional.empty();
    }
    if (!Files.exists(file)) {
      throw new WorkbenchException(
          "%s is set, but %s is missing. Name the bot's projects there, as in: projects: {shop: {dir: ~/code/shop, workflow: develop}}"
              .formatted(Telegram.TOKEN_VARIABLE, file));
    }
    ChatSettings settings = ChatSettings.read(file, shell.home());
    for (ChatSettings.Project project : settings.projects()) {
      Setup inProject = setup.withDir(project.dir());
      inProject.requireStateOutsideWorkspace();
      project.workflow().ifPresent(name -> Workflows.find(name, inProject));
    }
    Telegram bot =
        settings
            .server()
            .map(server -> Telegram.bot(token.get(), server))
            .orElseGet(() -> Telegram.bot(token.get()));
    Chat.Builder builder =
        Chat.builder(bot, desk, setup.state().resolve("chat/telegram.json")).onProblem(shell::note);
    settings.users().forEach(builder::allow);
    for (ChatSettings.Project project : settings.projects()) {
      builder.project(
          project.name(),
          project.workflow().orElse(BY_INTENT),
          RunOptions.defaults().withWorkspace(project.dir()));
    }
    Chat chat;
    try {
      chat = builder.start();
    } catch (ConflictException inUse) {
      bot.close();
      shell.note("Telegram is off here. " + inUse.getMessage());
      return Optional.empty();
    }
    shell.note(
        chat.hasUsers()
            ? "Telegram is on."
            : "Telegram is on, and hears nobody yet. Within ten minutes, send your bot: /pair "
                + chat.pairingCode());
    return Optional.of(
        () -> {
          chat.close();
          bot.close();
        });
  }
}
