/** The Spring Boot starter. */
@NullMarked
package io.agentworkbench.spring;

import org.jspecify.annotations.NullMarked;
