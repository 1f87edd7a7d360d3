/**
 * The YAML workflow language. A file is first checked and turned into {@code Step}s, which finds
 * all its mistakes; only then are the steps laid out with the DSL.
 */
@NullMarked
package io.agentworkbench.templates.definitions.internal.yaml;

import org.jspecify.annotations.NullMarked;
