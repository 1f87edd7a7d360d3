package io.agentworkbench.cli.internal.chat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChatSettingsTest {
  @TempDir Path home;

  @Test
  void theManualsExampleIsRead() throws IOException {
    String page = Files.readString(Path.of(System.getProperty("workbench.root"), "docs/chat.md"));
    Path shop = Files.createDirectories(home.resolve("code/shop"));

    ChatSettings settings = read(page.split("```(yaml)?\n", -1)[1]);

    assertThat(settings.users()).containsExactly("123456789");
    assertThat(settings.projects())
        .containsExactly(new ChatSettings.Project("shop", shop, Optional.of("develop")));
  }

  @Test
  void userNamesRelativeFoldersAndAProjectThatHoldsTheFileAreRefusedByLine() {
    assertThatThrownBy(
            () -> read("telegram: {users: ['@me']}\nprojects:\n  a: {dir: .}\n  b: {dir: ~/.}\n"))
        .hasMessageContainingAll(
            "chat.yaml:1: write numeric ids",
            "chat.yaml:3: '.' is not a folder",
            "chat.yaml:4: this file is inside that project");
  }

  private ChatSettings read(String text) throws IOException {
    return ChatSettings.read(Files.writeString(home.resolve("chat.yaml"), text), home);
  }
}
