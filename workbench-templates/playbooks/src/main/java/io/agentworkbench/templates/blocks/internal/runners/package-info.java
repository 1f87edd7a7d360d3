/** Learns from the test runners which tests a check has run. */
@NullMarked
package io.agentworkbench.templates.blocks.internal.runners;

import org.jspecify.annotations.NullMarked;
