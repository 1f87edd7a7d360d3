package io.agentworkbench.cli.internal.chat;

import com.google.auto.service.AutoService;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.serve.ServeExtension;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.server.Desk;
import io.agentworkbench.server.chat.Webhook;
import java.io.Closeable;
import java.util.Optional;

/** Posts to the webhook whose address is in the environment. */
@AutoService(ServeExtension.class)
public final class WebhookPosts implements ServeExtension {
  @Override
  public Optional<Closeable> start(Setup setup, Desk desk) {
    try {
      return setup
          .shell()
          .variable("WORKBENCH_WEBHOOK_URL")
          .map(
              url ->
                  Webhook.start(
                      url,
                      desk.runs(),
                      setup.state().resolve("chat/webhook.json"),
                      setup.shell()::note));
    } catch (ConflictException inUse) {
      setup.shell().note("The webhook is off here. " + inUse.getMessage());
      return Optional.empty();
    }
  }
}
