/** Headless Chromium, and the decoding of images. */
@NullMarked
package io.agentworkbench.browser.internal;

import org.jspecify.annotations.NullMarked;
