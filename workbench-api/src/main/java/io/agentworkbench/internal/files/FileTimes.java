package io.agentworkbench.internal.files;

import io.agentworkbench.WorkbenchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;

/** When a file was written. */
public final class FileTimes {
  private FileTimes() {}

  /** Unlike the time of modification, no copy, move or unpacking carries this one over. */
  public static Instant changed(Path file) {
    try {
      return ((FileTime) Files.getAttribute(file, "unix:ctime")).toInstant();
    } catch (IOException | UnsupportedOperationException e) {
      return modified(file);
    }
  }

  public static Instant modified(Path file) {
    try {
      return Files.getLastModifiedTime(file).toInstant();
    } catch (IOException e) {
      throw new WorkbenchException("Cannot tell when " + file + " was written: " + e, e);
    }
  }
}
