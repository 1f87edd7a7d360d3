/** The pages, and what their forms do. */
@NullMarked
package io.agentworkbench.server.internal.pages;

import org.jspecify.annotations.NullMarked;
