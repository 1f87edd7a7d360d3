/** Watch, review and answer runs from a browser or a chat. */
module io.agentworkbench.server {
  requires transitive io.agentworkbench.engine;
  requires com.google.common;
  requires io.agentworkbench.templates.report;
  requires org.slf4j;

  exports io.agentworkbench.server;
}
