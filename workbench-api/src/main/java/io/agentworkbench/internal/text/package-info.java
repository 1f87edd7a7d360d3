/** How every module cuts, counts and shows text. */
@NullMarked
package io.agentworkbench.internal.text;

import org.jspecify.annotations.NullMarked;
