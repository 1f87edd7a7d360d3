/** The command {@code serve}. */
@NullMarked
package io.agentworkbench.cli.internal.serve;

import org.jspecify.annotations.NullMarked;
