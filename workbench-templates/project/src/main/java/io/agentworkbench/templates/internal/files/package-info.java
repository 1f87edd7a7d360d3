/** Programs on this machine. */
@NullMarked
package io.agentworkbench.templates.internal.files;

import org.jspecify.annotations.NullMarked;
