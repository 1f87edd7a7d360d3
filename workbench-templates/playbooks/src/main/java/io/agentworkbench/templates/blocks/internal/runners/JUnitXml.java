package io.agentworkbench.templates.blocks.internal.runners;

import com.google.common.base.Strings;
import io.agentworkbench.templates.blocks.TestCase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** The report that Maven, Gradle, pytest and many others write. */
final class JUnitXml {
  private JUnitXml() {}

  /** Empty for any other XML. */
  static Optional<List<TestCase>> read(Path file) throws IOException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    try (InputStream in = Files.newInputStream(file)) {
      XMLStreamReader xml = factory.createXMLStreamReader(in);
      xml.nextTag();
      return xml.getLocalName().matches("testsuites?") ? Optional.of(tests(xml)) : Optional.empty();
    } catch (XMLStreamException e) {
      return Optional.empty();
    }
  }

  private static List<TestCase> tests(XMLStreamReader xml) throws XMLStreamException {
    List<TestCase> tests = new ArrayList<>();
    while (xml.hasNext()) {
      if (xml.next() == XMLStreamReader.START_ELEMENT) {
        switch (xml.getLocalName()) {
          case "testcase" -> {
            String owner = Strings.nullToEmpty(xml.getAttributeValue(null, "classname"));
            String own = Strings.nullToEmpty(xml.getAttributeValue(null, "name"));
            // A class that cannot be set up goes by its own name.
            String name =
                owner.isEmpty()
                    ? own
                    : own.matches("|initializationError|executionError|classMethod")
                        ? owner
                        : owner + "#" + own;
            tests.add(new TestCase(name, TestCase.Status.PASSED));
          }
          case "failure", "error" -> mark(tests, TestCase.Status.FAILED);
          case "skipped" -> mark(tests, TestCase.Status.SKIPPED);
          default -> {}
        }
      }
    }
    return tests;
  }

  private static void mark(List<TestCase> tests, TestCase.Status status) {
    if (!tests.isEmpty()) {
      TestCase marked = new TestCase(tests.removeLast().name(), status);
      // pytest lists a test twice if its teardown fails too.
      if (status != TestCase.Status.FAILED || tests.isEmpty() || !tests.getLast().equals(marked)) {
        tests.add(marked);
      }
    }
  }
}
