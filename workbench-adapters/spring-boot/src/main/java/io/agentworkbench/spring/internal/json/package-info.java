/** Modules for the application's JSON mapper. Not API. */
@NullMarked
package io.agentworkbench.spring.internal.json;

import org.jspecify.annotations.NullMarked;
