package io.agentworkbench.spring.internal;

import io.agentworkbench.engine.Workbench;
import java.time.Duration;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;

/**
 * Takes up stored runs once the application is ready, and drains as it stops. Spring stops such
 * beans before it destroys any, so the DataSource and all that actions use are still open then.
 */
public final class EngineLifecycle
    implements SmartLifecycle, ApplicationListener<ApplicationReadyEvent> {
  private final Workbench workbench;
  private final Duration grace;
  private final ApplicationContext context;
  private volatile boolean running;

  public EngineLifecycle(Workbench workbench, Duration grace, ApplicationContext context) {
    this.workbench = workbench;
    this.grace = grace;
    this.context = context;
  }

  @Override
  public void onApplicationEvent(ApplicationReadyEvent ready) {
    // The events of child contexts come here too.
    if (ready.getApplicationContext().equals(context)) {
      workbench.recover();
    }
  }

  @Override
  public void start() {
    running = true;
  }

  @Override
  public void stop() {
    running = false;
    workbench.close(grace);
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  /** A closed engine cannot start again, as a test's cached context would have it do. */
  @Override
  public boolean isPauseable() {
    return false;
  }

  /** After the web server, whose last requests may start runs, and before executors and clients. */
  @Override
  public int getPhase() {
    return DEFAULT_PHASE - 4096;
  }
}
