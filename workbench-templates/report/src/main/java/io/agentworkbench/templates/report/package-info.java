/** A run as one self-contained HTML page. */
@NullMarked
package io.agentworkbench.templates.report;

import org.jspecify.annotations.NullMarked;
