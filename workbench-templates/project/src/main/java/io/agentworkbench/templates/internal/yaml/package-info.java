/** The module's one YAML reader: a tree whose nodes know their file and line. */
@NullMarked
package io.agentworkbench.templates.internal.yaml;

import org.jspecify.annotations.NullMarked;
