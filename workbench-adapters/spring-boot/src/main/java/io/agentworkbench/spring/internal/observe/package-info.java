/** Health and metrics. Not API. */
@NullMarked
package io.agentworkbench.spring.internal.observe;

import org.jspecify.annotations.NullMarked;
