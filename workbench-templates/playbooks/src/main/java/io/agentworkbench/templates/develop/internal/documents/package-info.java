/**
 * What the templates are given: a task, as plain values. Nothing is ever read back from a document.
 */
@NullMarked
package io.agentworkbench.templates.develop.internal.documents;

import org.jspecify.annotations.NullMarked;
