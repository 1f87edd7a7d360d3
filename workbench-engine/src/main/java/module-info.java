import io.agentworkbench.spi.AgentRuntime;

/** Runs workflows, and tests them. */
module io.agentworkbench.engine {
  requires transitive io.agentworkbench.api;
  requires com.fasterxml.classmate;
  requires com.github.victools.jsonschema.generator;
  requires com.github.victools.jsonschema.module.jackson;
  requires com.google.common;
  requires com.networknt.schema;
  requires io.github.javadiffutils;
  requires org.slf4j;

  exports io.agentworkbench.engine;
  exports io.agentworkbench.engine.view;
  exports io.agentworkbench.testing;

  opens io.agentworkbench.engine.internal.interpreter to
      com.fasterxml.jackson.databind;
  opens io.agentworkbench.engine.internal.remote to
      com.fasterxml.jackson.databind;
  opens io.agentworkbench.engine.internal.schema to
      com.fasterxml.jackson.databind;
  opens io.agentworkbench.engine.internal.workspace to
      com.fasterxml.jackson.databind;
  opens io.agentworkbench.testing to
      com.fasterxml.jackson.databind;
  opens io.agentworkbench.testing.internal to
      com.fasterxml.jackson.databind;

  uses AgentRuntime.Provider;
}
