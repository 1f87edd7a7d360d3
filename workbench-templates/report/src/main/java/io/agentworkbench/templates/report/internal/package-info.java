/** The parts of a run's HTML page, and what they are worked out from. */
@NullMarked
package io.agentworkbench.templates.report.internal;

import org.jspecify.annotations.NullMarked;
