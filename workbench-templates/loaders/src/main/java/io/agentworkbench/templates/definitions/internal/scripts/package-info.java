/** Scripts that run as processes, and call back over file descriptors 3 and 4. */
@NullMarked
package io.agentworkbench.templates.definitions.internal.scripts;

import org.jspecify.annotations.NullMarked;
