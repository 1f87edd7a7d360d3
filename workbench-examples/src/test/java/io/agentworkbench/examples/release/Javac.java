package io.agentworkbench.examples.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** The compiler, in this process. */
final class Javac {
  private Javac() {}

  /** Compiles a file, with what it needs from the source path, and gives all errors. */
  static List<Diagnostic<? extends JavaFileObject>> compile(
      Path file, List<Path> classPath, List<Path> sourcePath, Path output) throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    List<String> options =
        List.of(
            "-proc:none",
            "-parameters",
            "-g",
            "-Xmaxerrs",
            "100000",
            "--should-stop=ifError=FLOW",
            "-cp",
            Checkout.join(classPath),
            "-sourcepath",
            Checkout.join(sourcePath),
            "-d",
            Files.createDirectories(output).toString());
    try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, UTF_8)) {
      javac.getTask(null, files, found, options, null, files.getJavaFileObjects(file)).call();
    }
    return found.getDiagnostics().stream()
        .filter(problem -> problem.getKind() == Diagnostic.Kind.ERROR)
        .toList();
  }
}
