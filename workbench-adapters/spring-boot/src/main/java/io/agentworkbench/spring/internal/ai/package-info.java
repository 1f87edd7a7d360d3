/** The application's models as runtimes. Not API. */
@NullMarked
package io.agentworkbench.spring.internal.ai;

import org.jspecify.annotations.NullMarked;
