/** What task lists share with the workflows that run them. */
@NullMarked
package io.agentworkbench.templates.tasks.internal;

import org.jspecify.annotations.NullMarked;
