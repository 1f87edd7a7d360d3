/**
 * What a run's events add up to, and which recorded work still counts. It touches no thread, clock
 * or file, so every back end shares it.
 *
 * <p>A call that runs again voids every record after it with one number, so no crash can leave that
 * half done. {@code CallBook} explains how.
 */
@NullMarked
package io.agentworkbench.engine.internal.ledger;

import org.jspecify.annotations.NullMarked;
