/** How every module replaces a file, and keeps a path inside a folder. */
@NullMarked
package io.agentworkbench.internal.files;

import org.jspecify.annotations.NullMarked;
