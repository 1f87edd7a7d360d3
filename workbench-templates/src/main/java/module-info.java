/** Brings all that is built on the DSL: ready-made workflows, loaders and the report. */
module io.agentworkbench.templates {
  requires transitive io.agentworkbench.templates.loaders;
  requires transitive io.agentworkbench.templates.playbooks;
  requires transitive io.agentworkbench.templates.project;
  requires transitive io.agentworkbench.templates.report;
  requires io.agentworkbench.browser;
}
