/** Watch, review and answer runs from a browser or a chat. */
module io.agentworkbench.server {
  requires transitive io.agentworkbench.engine;
  requires com.google.common;
  requires io.agentworkbench.templates.report;
  requires java.net.http;
  requires jdk.httpserver;
  requires org.slf4j;
  requires static jakarta.servlet;

  exports io.agentworkbench.server;
  exports io.agentworkbench.server.chat;

  opens io.agentworkbench.server.chat.internal to
      com.fasterxml.jackson.databind;
}
