/**
 * Ready-made workflows, and the blocks that they are made of. It is open because Jackson reads its
 * records, and {@code workbench-project} its prompts.
 */
@SuppressWarnings("NotJavadoc") // The check does not know open modules.
open module io.agentworkbench.templates.playbooks {
  requires transitive io.agentworkbench.templates.project;
  requires com.google.common;
  requires java.xml;
  requires static com.google.errorprone.annotations;
  requires static java.compiler;
  requires static org.immutables.value.annotations;

  exports io.agentworkbench.templates.blocks;
  exports io.agentworkbench.templates.develop;
  exports io.agentworkbench.templates.develop.answers;
  exports io.agentworkbench.templates.playbooks;
}
