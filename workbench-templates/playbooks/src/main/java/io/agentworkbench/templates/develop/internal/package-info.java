/** The stages of the development workflow. {@code Development} puts them in order. */
@NullMarked
package io.agentworkbench.templates.develop.internal;

import org.jspecify.annotations.NullMarked;
