/** Stages and texts that the ready-made workflows share. They hold no workflow's state. */
@NullMarked
package io.agentworkbench.templates.blocks.internal;

import org.jspecify.annotations.NullMarked;
