package io.agentworkbench.agents;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The fake {@code herdr} program and its state, in one folder. */
record FakeHerdr(Path folder) {
  static FakeHerdr in(Path folder) throws IOException {
    Programs.script(folder.resolve("herdr"), Programs.resource("fake-herdr.sh"));
    return new FakeHerdr(folder).set("answer", "Done.").set("on-prompt", "finish");
  }

  String program() {
    return folder.resolve("herdr").toString();
  }

  FakeHerdr set(String file, String text) throws IOException {
    Files.writeString(folder.resolve(file), text + "\n");
    return this;
  }

  Path panes() {
    return folder.resolve("panes");
  }

  List<String> calls(String start) throws IOException {
    return Files.readAllLines(folder.resolve("calls")).stream()
        .filter(call -> call.startsWith(start))
        .toList();
  }
}
