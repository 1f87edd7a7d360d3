/** A Telegram bot as the channel of a chat. */
module io.agentworkbench.telegram {
  requires transitive io.agentworkbench.server;
  requires java.net.http;

  exports io.agentworkbench.telegram;
}
