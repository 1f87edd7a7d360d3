/** What is known about a task, split by the stages that find it out. */
@NullMarked
@Value.Style(
    jdkOnly = true,
    allowedClasspathAnnotations = {Override.class, SuppressWarnings.class})
package io.agentworkbench.templates.develop.internal.state;

import org.immutables.value.Value;
import org.jspecify.annotations.NullMarked;
