package io.agentworkbench.cli.internal.serve;

import com.google.auto.service.AutoService;
import com.google.common.io.Closer;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Services;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.server.Desk;
import io.agentworkbench.server.LoopbackServer;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Drives the store's runs, and lets people reach them from elsewhere. */
@AutoService(Subcommand.class)
@Command(
    name = "serve",
    description = {
      "Drive the stored runs, and serve pages on which to watch and answer them.",
      "New runs start in --dir, under the options given here. Other runs keep their own."
    })
public final class ServeCommand implements Subcommand.WithRunOptions {
  private static final String MOST_CONNECTIONS = "jdk.httpserver.maxConnections";

  @Option(names = "--port", paramLabel = "N", description = "7117 by default; 0 takes a free one.")
  int port = 7117;

  @Option(
      names = "--origin",
      paramLabel = "URL",
      description = "The address of a proxy that leads here, as from a phone. Repeatable.")
  List<URI> origins = new ArrayList<>();

  @Option(names = "--new-token", description = "Make every earlier address useless.")
  boolean newToken;

  @Override
  public int run(Setup setup) throws IOException {
    if (setup.cluster().isPresent()) {
      throw new WorkbenchException("serve drives its runs itself. Leave out --temporal.");
    }
    return serve(setup, new StoreHost(setup), Services.all(ServeExtension.class));
  }

  /** Serves this host's runs on any free port until Ctrl-C, and closes it. */
  public static int serve(Setup setup, StoreHost host) throws IOException {
    ServeCommand command = new ServeCommand();
    command.port = 0;
    return command.serve(setup, host, List.of());
  }

  private int serve(Setup setup, StoreHost host, List<ServeExtension> extensions)
      throws IOException {
    var interruption = setup.shell().interruption();
    // It also counts the connections that send nothing, which the server's own limit cannot see.
    System.setProperty(MOST_CONNECTIONS, System.getProperty(MOST_CONNECTIONS, "512"));
    try (Closer open = Closer.create()) {
      Desk desk = Desk.of(open.register(host));
      String token = Token.of(setup.state(), newToken);
      var settings = new LoopbackServer.Settings(port, token, setup.shell().user(), origins);
      URI url = open.register(LoopbackServer.start(desk, settings)).url();
      for (ServeExtension extension : extensions) {
        extension.start(setup, desk).ifPresent(open::register);
      }
      host.begin();
      setup.print(Json.object().put("url", url.toString()), url.toString());
      origins.forEach(origin -> setup.shell().note("Through " + origin + ", use the same path."));
      setup
          .shell()
          .note("Whoever has this address can start and approve runs. Ctrl-C suspends them all.");
      interruption.join();
    }
    return Exit.OK;
  }
}
