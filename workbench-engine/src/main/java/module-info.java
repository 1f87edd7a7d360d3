import io.agentworkbench.spi.AgentRuntime;

/** Runs workflows, and tests them. */
module io.agentworkbench.engine {
  requires transitive io.agentworkbench.api;
  requires com.fasterxml.classmate;
  requires com.google.common;
  requires io.github.javadiffutils;
  requires org.slf4j;

  // The jar holds private copies of these.
  requires static com.github.victools.jsonschema.generator;
  requires static com.github.victools.jsonschema.module.jackson;
  requires static com.networknt.schema;

  exports io.agentworkbench.engine;
  exports io.agentworkbench.engine.view;
  exports io.agentworkbench.testing;

  opens io.agentworkbench.engine.internal.interpreter to
      com.fasterxml.jackson.databind;
  opens io.agentworkbench.engine.internal.ledger to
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
