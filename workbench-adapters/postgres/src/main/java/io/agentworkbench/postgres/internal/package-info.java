/**
 * The SQL behind the store. Apart from a migration, each operation is one statement that commits by
 * itself. So a paused process holds no lock, and nothing depends on a session.
 */
@NullMarked
package io.agentworkbench.postgres.internal;

import org.jspecify.annotations.NullMarked;
