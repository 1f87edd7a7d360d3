/** The workflow DSL, its value types, and the contracts that runtimes and stores implement. */
module io.agentworkbench.api {
  requires transitive com.fasterxml.jackson.databind;
  requires transitive org.jspecify;
  requires com.fasterxml.jackson.datatype.jdk8;
  requires com.fasterxml.jackson.datatype.jsr310;
  requires static com.google.errorprone.annotations;
  requires static java.compiler;
  requires static org.immutables.value.annotations;

  exports io.agentworkbench;
  exports io.agentworkbench.agent;
  exports io.agentworkbench.run;
  exports io.agentworkbench.spi;
  exports io.agentworkbench.workspace;
  exports io.agentworkbench.internal.dsl to
      io.agentworkbench.engine;
  exports io.agentworkbench.internal.graph to
      io.agentworkbench.engine;
  exports io.agentworkbench.internal.files to
      io.agentworkbench.agents,
      io.agentworkbench.engine,
      io.agentworkbench.javascript,
      io.agentworkbench.postgres,
      io.agentworkbench.server,
      io.agentworkbench.templates.loaders,
      io.agentworkbench.templates.playbooks,
      io.agentworkbench.templates.project;
  exports io.agentworkbench.internal.process to
      io.agentworkbench.engine;
  exports io.agentworkbench.internal.json to
      io.agentworkbench.agents,
      io.agentworkbench.browser,
      io.agentworkbench.engine,
      io.agentworkbench.javascript,
      io.agentworkbench.langchain4j,
      io.agentworkbench.mcp,
      io.agentworkbench.postgres,
      io.agentworkbench.server,
      io.agentworkbench.telegram,
      io.agentworkbench.spring,
      io.agentworkbench.templates.loaders,
      io.agentworkbench.templates.playbooks,
      io.agentworkbench.templates.project,
      io.agentworkbench.templates.report;
  exports io.agentworkbench.internal.text to
      io.agentworkbench.agents,
      io.agentworkbench.engine,
      io.agentworkbench.langchain4j,
      io.agentworkbench.mcp,
      io.agentworkbench.opentelemetry,
      io.agentworkbench.postgres,
      io.agentworkbench.server,
      io.agentworkbench.telegram,
      io.agentworkbench.spring,
      io.agentworkbench.templates.loaders,
      io.agentworkbench.templates.playbooks,
      io.agentworkbench.templates.project,
      io.agentworkbench.templates.report;

  uses io.agentworkbench.spi.ToolReader;

  opens io.agentworkbench.agent to
      com.fasterxml.jackson.databind;
  opens io.agentworkbench.internal.json to
      com.fasterxml.jackson.databind;
  opens io.agentworkbench.spi to
      com.fasterxml.jackson.databind;
  opens io.agentworkbench.run to
      com.fasterxml.jackson.databind;
}
