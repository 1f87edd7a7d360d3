package io.agentworkbench.engine.internal.perform;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.agentworkbench.spi.ArtifactStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;

/** The default artifact store: the folder "artifacts" in each run's own folder. */
public record FolderArtifacts(Function<String, Path> runFolders) implements ArtifactStore {
  @Override
  public void write(String runId, String path, byte[] content) throws IOException {
    ConfinedFiles.write(folder(runId), path, content);
  }

  @Override
  public byte[] read(String runId, String path) throws IOException {
    return ConfinedFiles.read(folder(runId), path);
  }

  @Override
  public void delete(String runId) throws IOException {
    if (Files.exists(folder(runId))) {
      MoreFiles.deleteRecursively(folder(runId), RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private Path folder(String runId) {
    return in(runFolders.apply(runId));
  }

  /** Where they are in the folder of a run. */
  public static Path in(Path runFolder) {
    return runFolder.resolve("artifacts");
  }
}
