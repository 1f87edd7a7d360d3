package io.agentworkbench.templates.develop;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test that plays one {@link Scene}. */
abstract class SceneTest {
  Scene scene;

  @BeforeEach
  void openScene(@TempDir Path folder) throws IOException, InterruptedException {
    scene = new Scene(folder);
  }
}
