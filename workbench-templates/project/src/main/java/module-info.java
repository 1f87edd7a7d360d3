/**
 * A project's configuration, rules, skills, roles and task lists. It is open because Jackson reads
 * its records.
 */
@SuppressWarnings("NotJavadoc") // The check does not know open modules.
open module io.agentworkbench.templates.project {
  requires transitive io.agentworkbench.api;
  requires com.fasterxml.jackson.dataformat.yaml;
  requires com.google.common;
  requires com.samskivert.jmustache;
  requires org.commonmark;
  requires org.yaml.snakeyaml;

  exports io.agentworkbench.templates.config;
  exports io.agentworkbench.templates.skills;
  exports io.agentworkbench.templates.tasks;
  exports io.agentworkbench.templates.config.internal to
      io.agentworkbench.templates.playbooks;
  exports io.agentworkbench.templates.internal.browser to
      io.agentworkbench.browser,
      io.agentworkbench.templates.playbooks;
  exports io.agentworkbench.templates.internal.files to
      io.agentworkbench.browser,
      io.agentworkbench.templates.loaders,
      io.agentworkbench.templates.playbooks;
  exports io.agentworkbench.templates.internal.markdown to
      io.agentworkbench.templates.loaders,
      io.agentworkbench.templates.playbooks;
  exports io.agentworkbench.templates.internal.text to
      io.agentworkbench.templates.loaders,
      io.agentworkbench.templates.playbooks;
  exports io.agentworkbench.templates.internal.yaml to
      io.agentworkbench.templates.loaders,
      io.agentworkbench.templates.playbooks;
  exports io.agentworkbench.templates.tasks.internal to
      io.agentworkbench.templates.playbooks;

  uses io.agentworkbench.templates.internal.browser.BrowserSupport;
}
