/** A support service that refunds orders, with a manager's approval and the bank's word. */
@NullMarked
package io.agentworkbench.examples.support;

import org.jspecify.annotations.NullMarked;
