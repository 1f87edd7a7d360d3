/**
 * Workflows without Java: YAML files and plugins ({@link
 * io.agentworkbench.templates.definitions.YamlWorkflows}), messages that start them ({@link
 * io.agentworkbench.templates.definitions.Intents}), and plans that a model drafts ({@link
 * io.agentworkbench.templates.definitions.Plans}). Each gives an ordinary workflow.
 */
@NullMarked
package io.agentworkbench.templates.definitions;

import org.jspecify.annotations.NullMarked;
