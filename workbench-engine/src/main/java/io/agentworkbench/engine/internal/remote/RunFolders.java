package io.agentworkbench.engine.internal.remote;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.Backend;
import io.agentworkbench.engine.internal.perform.FolderArtifacts;
import io.agentworkbench.engine.internal.process.ProcessGroup;
import io.agentworkbench.engine.internal.store.Disk;
import io.agentworkbench.internal.text.StoreRules;
import io.agentworkbench.spi.ArtifactStore;
import java.io.IOException;
import java.nio.file.Path;

/** The folders of runs whose events a cluster keeps. */
public record RunFolders(Path state) implements Backend.Folders {
  @Override
  public Path locate(String runId) {
    return state.resolve("runs").resolve(StoreRules.runId(runId));
  }

  @Override
  public Path make(String runId) {
    try {
      return Disk.makeFolder(locate(runId));
    } catch (IOException e) {
      throw new WorkbenchException("The state folder " + state + " cannot be written: " + e, e);
    }
  }

  @Override
  public void remove(String runId) throws IOException {
    ProcessGroup.endAbandoned(locate(runId));
    Disk.remove(locate(runId));
  }

  @Override
  public ArtifactStore artifacts() {
    return new FolderArtifacts(this::make);
  }
}
