package io.agentworkbench.cli.internal.serve;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.files.AtomicFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Base64;

/** The secret in the server's address. It is kept, so that open pages work after a restart. */
final class Token {
  private Token() {}

  static String of(Path state, boolean renew) throws IOException {
    // Of the state folder, the sandbox hides only "runs".
    Path folder = state.resolve("runs");
    Path file = folder.resolve(".serve-token");
    if (renew || !Files.exists(file)) {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      byte[] random = new byte[24];
      new SecureRandom().nextBytes(random);
      String token = Base64.getUrlEncoder().encodeToString(random);
      AtomicFiles.replace(
          file,
          ".serve-token-" + ProcessHandle.current().pid(),
          draft -> {
            Files.createFile(
                draft,
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            Files.writeString(draft, token);
          });
    }
    String token = Files.readString(file).strip();
    if (!token.matches("[\\w-]{32}")) {
      throw new WorkbenchException(file + " is damaged. Add --new-token.");
    }
    return token;
  }
}
