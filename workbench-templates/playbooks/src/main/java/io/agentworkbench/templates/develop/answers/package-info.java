/**
 * What agents answer. These are facts and proposals: nothing here can approve, pass or raise a
 * permission. The descriptions go into the schemas that agents read.
 */
@NullMarked
package io.agentworkbench.templates.develop.answers;

import org.jspecify.annotations.NullMarked;
