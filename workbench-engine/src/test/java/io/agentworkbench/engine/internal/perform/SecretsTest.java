package io.agentworkbench.engine.internal.perform;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import io.agentworkbench.spi.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      GITHUB_TOKEN          | sample-token-1234567890              | true  | true
      npm_config__authToken | abcdefgh                             | true  | true
      apiKeyId              | abcdefgh                             | true  | true
      PGPASSWORD            | hunter2                              | true  | true
      MYSQL_PWD             | correct-horse                        | true  | true
      AWS_SECRET_ACCESS_KEY | /abc/defghijk                        | true  | true
      STRIPE                | sk_4eC39HqL                          | false | true
      SALT                  | correct horse battery                | false | true
      HOOK                  | https://example.org/T0A1/x9Yz81kLmN2 | false | true
      USE_TOKEN             | true                                 | false | false
      MAX_TOKENS            | 10000000                             | false | false
      POSTGRES_PASSWORD     | postgres                             | false | false
      KEYBOARD              | us-international                     | false | true
      SSH_KEY_PATH          | /home/li/.ssh/id_ed25519             | false | false
      GIT_CONFIG_KEY_0      | safe.directory                       | false | false
      PWD                   | /home/li/shop                        | false | false
      PORT                  | 3000                                 | false | false
      STAGE                 | development                          | false | false
      ZONE                  | us-east-1                            | false | false
      BIND                  | 127.0.0.1:8080                       | false | false
      API                   | http://localhost:3000/api/v1         | false | false
      APP_NAME              | the-shop-of-the-year                 | false | false
      """)
  void secretsAreMaskedAndSettingsAreNot(
      String name, String value, boolean inEnvironment, boolean inFile) {
    Map<String, String> variable = Map.of(name, value);
    assertThat(Secrets.ofEnvironment(variable).mask(value))
        .isEqualTo(inEnvironment ? "[" + name + "]" : value);
    assertThat(Secrets.ofEnvFile(variable).mask(value))
        .isEqualTo(inFile ? "[" + name + "]" : value);
  }

  @Test
  void thePasswordInAnAddressAndASecretThatHoldsAnotherAreMaskedWhole() {
    Secrets secrets =
        Secrets.ofEnvironment(
            Map.of(
                "DB",
                "postgres://app:pA55-w0rd@db/shop",
                "A_KEY",
                "12345678",
                "B_KEY",
                "12345678-and-more"));
    assertThat(secrets.mask("pA55-w0rd at db/shop, 12345678-and-more"))
        .isEqualTo("[DB] at db/shop, [B_KEY]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void aFileIsReadAsPeopleSaveIt(String lineEnd) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve(".env"),
            """
        \uFEFFA_KEY=first-secret
        # A comment
          export B_KEY = 'second # 密码'
        C_KEY=third-secret # why
        D_KEY="-----BEGIN KEY-----
        MIIEvQIBADANBgkqhkiG9w0B
        -----END KEY-----"
        E_KEY="fifth\\"secret"
        EMPTY=
        F_KEY=sixth-secret
        """
                .replace("\n", lineEnd));
    assertThat(
            EnvFiles.read(file)
                .mask(
                    "first-secret second # 密码 third-secret MIIEvQIBADANBgkqhkiG9w0B fifth\"secret sixth-secret"))
        .isEqualTo("[A_KEY] [B_KEY] [C_KEY] [D_KEY] [E_KEY] [F_KEY]");
  }

  @Test
  void samplesAndDependenciesHoldNoSecrets() throws IOException {
    for (String path :
        List.of(
            ".env",
            ".env.example",
            "prod.env",
            "a/b/c/.env.test",
            "node_modules/x/.env",
            "python/.env/bin")) {
      MoreFiles.createParentDirectories(folder.resolve(path));
      Files.createFile(folder.resolve(path));
    }
    assertThat(EnvFiles.in(folder, EnvFiles.DEEPEST))
        .map(file -> folder.relativize(file).toString())
        .containsExactlyInAnyOrder(".env", "prod.env", "a/b/c/.env.test");
  }
}
