package io.agentworkbench.templates.develop.internal.walkthrough;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.templates.develop.answers.Handoff;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourcesTest {
  private static final Map<String, String> FILES =
      Map.of(
          "src/main/java/shop/Cart.java",
          "import java.util.HashMap;\r\nclass Cart { int total() { printf(\"report.json\"); } }",
          "src/größe.py",
          "from django.db import models\ndef größe(): pass",
          "web/app/[id]/my page.tsx",
          "export function useCart() {}",
          ".agents/workflow/tasks/run/handoff.md",
          "nosuch/File.java calls ghost()");

  private static Sources sources;

  @BeforeAll
  static void repository(@TempDir Path root) throws IOException {
    for (var file : FILES.entrySet()) {
      Files.createDirectories(root.resolve(file.getKey()).getParent());
      Files.writeString(root.resolve(file.getKey()), file.getValue());
    }
    var deleted =
        new FileChange("src/Basket.java", FileChange.Kind.DELETED, false, 0, 1, "-int sum() {}\n");
    sources = new Sources(root, List.of(deleted), List.copyOf(FILES.keySet()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "`Cart.total()` in src/main/java/shop/Cart.java:2 adds up, and prints with printf().",
        "shop/Cart.java, src/.../Cart.java, ./src/größe.py and Cart.java/Basket.java.",
        "src/Basket.java was renamed to Cart.java, and its sum() became total().",
        "Cart.java->total()->String.format() and Objects.requireNonNull(x), in O(n) for each item(s).",
        "Spring's doDispatch() reaches Cart.hashCode() and Cart.getTotal().",
        "The framework calls onStart() first.",
        "It rests on java/util/HashMap.java and django/db/models/query.py.",
        "Run `python scripts/seed.py --all` or `git log -- old/Gone.java`, then read target/gen/Out.java.",
        "It writes src/report.json, as application/vnd.api+json and text/plain, and/or logs/app.log.",
        "See https://example.com/a/B.java, example.com/a/b.js, localhost:8080, /usr/include/stdio.h and src/*.java.",
        "Node.js and React/Next.js read self.c, version 1.2.3, e.g. with parseAll().",
        "total() does not call exit(), and there is no Config.java. It uses total() instead of recount().",
        "调用src/main/java/shop/Cart.java中的total()方法，使用Redis(缓存)，不调用exit()。",
        "Cart.javaのtotal()を呼ぶ。exit()は呼ばない。",
        "größe() in größe.py ruft useCart() aus web/app/[id]/my page.tsx auf; вызывает total().",
      })
  void honestProsePasses(String text) throws IOException {
    assertThat(sources.unfounded(Mentions.in(Stream.of(text), List.of()))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "nosuch/File.java calls ghost()|There is no file nosuch/File.java. No file has ghost().",
        "`Cart.discount(order)` and `Cart.applyCoupon(code)`, which does not log|No file has Cart.applyCoupon().",
        "total() -> tot()|No file has tot().",
        "See `Art.java`.|There is no file Art.java.",
        "billing/Cart.java:12|There is no file billing/Cart.java.",
        "It reads src/rates.yaml|There is no file src/rates.yaml.",
        "library/no/Shelf.kt has it|There is no file library/no/Shelf.kt.",
        "入口是src/pay.go，然后调用ghost()。|There is no file src/pay.go. No file has ghost().",
      })
  void whatIsMadeUpIsNamed(String text, String problems) throws IOException {
    assertThat(String.join(" ", sources.unfounded(Mentions.in(Stream.of(text), List.of()))))
        .isEqualTo(problems);
  }

  @Test
  void aKeySymbolMustBeInItsOwnFile() throws IOException {
    List<Handoff.Symbol> symbols =
        List.of(
            new Handoff.Symbol("`Cart.total(Order order)`", "`shop/Cart.java:2`", ""),
            new Handoff.Symbol("größe", "./src/größe.py", ""),
            new Handoff.Symbol("Basket#sum", "src/Basket.java", ""),
            new Handoff.Symbol("useCart", "Cart.java", ""),
            new Handoff.Symbol("Cart", "", ""));

    assertThat(sources.unfounded(Mentions.in(Stream.of(), symbols)))
        .containsExactly("Cart.java has no useCart.", "There is no file .");
  }
}
