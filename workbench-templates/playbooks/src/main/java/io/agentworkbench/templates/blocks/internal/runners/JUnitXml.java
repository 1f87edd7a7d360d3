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
            tests.add(
                new TestCase(
                    (owner.isEmpty() ? "" : owner + "#")
                        + Strings.nullToEmpty(xml.getAttributeValue(null, "name")),
                    TestCase.Status.PASSED));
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
      tests.add(new TestCase(tests.removeLast().name(), status));
    }
  }
}
