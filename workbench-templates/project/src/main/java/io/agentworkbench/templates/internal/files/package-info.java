/** Finding files and programs whose names came from outside. */
@NullMarked
package io.agentworkbench.templates.internal.files;

import org.jspecify.annotations.NullMarked;
