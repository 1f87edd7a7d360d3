/** Screenshots from headless Chromium, for visual tasks. */
module io.agentworkbench.browser {
  requires io.agentworkbench.templates.project;
  requires com.google.common;
  requires java.desktop;

  provides io.agentworkbench.templates.internal.browser.BrowserSupport with
      io.agentworkbench.browser.internal.Chromium;
}
