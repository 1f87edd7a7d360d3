/** A run as an HTML page. */
module io.agentworkbench.templates.report {
  requires transitive io.agentworkbench.api;
  requires com.google.common;
  requires org.commonmark;
  requires org.commonmark.ext.gfm.tables;

  exports io.agentworkbench.templates.report;
  exports io.agentworkbench.templates.report.internal to
      io.agentworkbench.server;
}
