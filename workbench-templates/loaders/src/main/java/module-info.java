/**
 * Workflows from YAML and Markdown files, plugins and process scripts. It is open because Jackson
 * reads its records, and {@code workbench-project} its prompts.
 */
@SuppressWarnings("NotJavadoc") // The check does not know open modules.
open module io.agentworkbench.templates.loaders {
  requires transitive io.agentworkbench.templates.project;
  requires com.google.common;
  requires org.commonmark;
  requires org.commonmark.ext.gfm.tables;
  requires org.yaml.snakeyaml;

  exports io.agentworkbench.templates.definitions;
  exports io.agentworkbench.templates.markdown;
}
