package io.agentworkbench.cli.internal.serve;

import com.google.auto.service.AutoService;
import com.google.common.io.Closer;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Services;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.server.Desk;
import java.io.IOException;
import picocli.CommandLine.Command;

/** Drives the store's runs, and lets people reach them from elsewhere. */
@AutoService(Subcommand.class)
@Command(name = "serve", description = "Drive the stored runs, and answer them from elsewhere.")
public final class ServeCommand implements Subcommand.WithRunOptions {
  @Override
  public int run(Setup setup) throws IOException {
    if (setup.cluster().isPresent()) {
      throw new WorkbenchException("serve drives its runs itself. Leave out --temporal.");
    }
    var interruption = setup.shell().interruption();
    try (Closer open = Closer.create()) {
      StoreHost host = new StoreHost(setup);
      open.register(host::close);
      Desk desk = Desk.of(host);
      for (ServeExtension extension : Services.all(ServeExtension.class)) {
        extension.start(setup, desk).ifPresent(open::register);
      }
      setup.shell().note("Serving. Ctrl-C suspends the runs and stops.");
      interruption.join();
    }
    return Exit.OK;
  }
}
