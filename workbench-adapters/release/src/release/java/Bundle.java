import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;

/**
 * Lays out the parent, the BOM and the BOM's libraries as a Maven repository that Maven Central
 * accepts. Each pom gets the publisher's details, which no source file holds.
 */
public final class Bundle {
  private static final String GROUP = "io.agentworkbench";
  private static final String OURS = "dependencies/dependency[groupId='" + GROUP + "']/artifactId";

  private record Module(Path folder, Element pom) {}

  private final Map<String, Module> modules = new TreeMap<>();
  private final String version = property("version");
  private final String url = property("url");
  private final String scm = property("scm");
  private final String developer = property("developer");
  private final String email = property("email");

  public static void main(String[] arguments) throws Exception {
    try {
      new Bundle().write(Path.of(arguments[0]), Path.of(arguments[1]));
    } catch (IllegalStateException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }

  private static String property(String name) {
    String value = System.getenv().getOrDefault("RELEASE_" + name.toUpperCase(Locale.ROOT), "");
    if (value.isBlank()) {
      throw new IllegalStateException("Maven Central needs it, so add -Drelease." + name + "=...");
    }
    return value.strip();
  }

  private void write(Path root, Path repository) throws Exception {
    find(root);
    Set<String> builtBefore = new HashSet<>();
    addNeeds(
        (Element) modules.get("workbench-release").pom.getElementsByTagName("profile").item(0),
        builtBefore);
    List<String> published =
        texts(modules.get("workbench-bom").pom, "dependencyManagement/" + OURS);
    for (String library : published) {
      if (!builtBefore.contains(library)) {
        throw new IllegalStateException(
            library + " may not be built yet. Add it to workbench-adapters/release/pom.xml.");
      }
    }
    published.addAll(List.of("workbench-parent", "workbench-bom"));
    for (String name : published) {
      write(name, repository.resolve(GROUP.replace('.', '/')).resolve(name).resolve(version));
    }
  }

  private void find(Path folder) throws Exception {
    Element pom = read(folder.resolve("pom.xml"));
    modules.put(texts(pom, "artifactId").getFirst(), new Module(folder, pom));
    for (String child : texts(pom, "modules/module")) {
      find(folder.resolve(child));
    }
  }

  private void addNeeds(Element pom, Set<String> needs) throws Exception {
    for (String name : texts(pom, OURS)) {
      if (needs.add(name)) {
        addNeeds(modules.get(name).pom, needs);
      }
    }
  }

  private void write(String name, Path folder) throws Exception {
    Module module = modules.get(name);
    String base = name + "-" + version;
    Files.createDirectories(folder);
    // A jar that holds copies of libraries has a pom without them.
    Path reduced = module.folder.resolve("dependency-reduced-pom.xml");
    Element pom = read(Files.exists(reduced) ? reduced : module.folder.resolve("pom.xml"));
    complete(pom, name);
    TransformerFactory.newInstance()
        .newTransformer()
        .transform(new DOMSource(pom), new StreamResult(folder.resolve(base + ".pom").toFile()));
    if (!texts(pom, "packaging").contains("pom")) {
      for (String jar : List.of(base + ".jar", base + "-sources.jar", base + "-javadoc.jar")) {
        if (jar.endsWith("-javadoc.jar")
            && !texts(pom, "properties/maven.javadoc.skip").isEmpty()) {
          writeEmptyJavadoc(folder.resolve(jar));
        } else {
          Files.copy(module.folder.resolve("target").resolve(jar), folder.resolve(jar));
        }
      }
    }
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        for (Map.Entry<String, String> sum : Map.of("MD5", ".md5", "SHA-1", ".sha1").entrySet()) {
          byte[] digest = MessageDigest.getInstance(sum.getKey()).digest(Files.readAllBytes(file));
          Files.writeString(Path.of(file + sum.getValue()), HexFormat.of().formatHex(digest));
        }
      }
    }
  }

  private void complete(Element pom, String name) throws Exception {
    if (texts(pom, "description").isEmpty()) {
      throw new IllegalStateException(name + " needs a <description> in its pom.");
    }
    if (texts(pom, "name").isEmpty()) {
      add(pom, "name").setTextContent(name);
    }
    if (texts(pom, "licenses").isEmpty()) {
      Node licenses = modules.get("workbench-parent").pom.getElementsByTagName("licenses").item(0);
      pom.appendChild(pom.getOwnerDocument().importNode(licenses, true));
    }
    add(pom, "url").setTextContent(url);
    Element person = add(add(pom, "developers"), "developer");
    add(person, "name").setTextContent(developer);
    add(person, "email").setTextContent(email);
    Element source = add(pom, "scm");
    add(source, "connection").setTextContent("scm:git:" + scm);
    add(source, "developerConnection").setTextContent("scm:git:" + scm);
    add(source, "url").setTextContent(url);
  }

  /** Central wants one even of a module that only brings others. */
  private static void writeEmptyJavadoc(Path jar) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
      zip.putNextEntry(new ZipEntry("README"));
      zip.write("This module has no API of its own. See those that it brings.\n".getBytes(UTF_8));
    }
  }

  private static Element add(Element parent, String name) {
    return (Element) parent.appendChild(parent.getOwnerDocument().createElement(name));
  }

  private static Element read(Path pom) throws Exception {
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(pom.toFile())
        .getDocumentElement();
  }

  private static List<String> texts(Element pom, String path) throws Exception {
    NodeList nodes =
        (NodeList)
            XPathFactory.newInstance().newXPath().evaluate(path, pom, XPathConstants.NODESET);
    return new ArrayList<>(
        IntStream.range(0, nodes.getLength())
            .mapToObj(i -> nodes.item(i).getTextContent())
            .toList());
  }
}
