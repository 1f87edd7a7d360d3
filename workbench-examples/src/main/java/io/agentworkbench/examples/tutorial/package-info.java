/** The code of the tutorial. */
@NullMarked
package io.agentworkbench.examples.tutorial;

import org.jspecify.annotations.NullMarked;
