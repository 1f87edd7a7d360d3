/** Keeps runs in PostgreSQL; see {@link io.agentworkbench.postgres.PostgresRunStore}. */
@NullMarked
package io.agentworkbench.postgres;

import org.jspecify.annotations.NullMarked;
