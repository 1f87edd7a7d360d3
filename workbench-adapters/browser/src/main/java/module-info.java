/** Headless Chromium and a private X display, for visual tasks and the acceptance stage. */
module io.agentworkbench.browser {
  requires io.agentworkbench.templates.project;
  requires com.google.common;
  requires java.desktop;
  requires org.seleniumhq.selenium.remote_driver;

  provides io.agentworkbench.templates.internal.browser.BrowserSupport with
      io.agentworkbench.browser.internal.Chromium;
}
