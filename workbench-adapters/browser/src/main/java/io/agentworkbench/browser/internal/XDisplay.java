package io.agentworkbench.browser.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CaseFormat;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.agentworkbench.spi.CallContext;
import io.agentworkbench.templates.internal.browser.Surface;
import io.agentworkbench.templates.internal.browser.Tether;
import io.agentworkbench.templates.internal.files.Programs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A private X server in memory. Input goes through xdotool, and Tesseract reads the screen. */
final class XDisplay implements Surface.Display {
  private static final int MOST_READINGS = 15;
  private static final Duration PAUSE = Duration.ofMillis(200);

  private final CallContext context;
  private final Path folder;
  private final String name;

  /** Reading takes long, and the next action mostly finds the screen as it was. */
  private byte[] lastFrame = new byte[0];

  private ScreenText lastText = ScreenText.parse("");

  private XDisplay(CallContext context, Path folder, String name) {
    this.context = context;
    this.folder = folder;
    this.name = name;
  }

  static void require(String system) throws IOException {
    if (!system.equals("Linux")) {
      throw new IOException(
          "a desktop program is tried on a private X display, which needs Linux, and this is %s. Run Workbench in a Linux virtual machine"
              .formatted(system));
    }
    List<String> missing =
        Stream.of("Xvfb", "xdotool", "tesseract")
            .filter(it -> Programs.onPath(it).isEmpty())
            .toList();
    if (!missing.isEmpty()) {
      throw new IOException(
          "PATH lacks %s. Install them, as with `apt install xvfb xdotool tesseract-ocr`"
              .formatted(String.join(", ", missing)));
    }
  }

  static XDisplay open(Path cookie, CallContext context) throws IOException {
    require(System.getProperty("os.name"));
    Path folder = Files.createTempDirectory("workbench-display");
    // The server has its own copy: with an empty one, which a program could cause, it admits
    // anyone.
    Path own = Files.write(folder.resolve("cookie"), authority());
    Files.createFile(
        cookie, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    Files.write(cookie, Files.readAllBytes(own));
    Path log = folder.resolve("log");
    Process server =
        context.launch(
            new ProcessBuilder(
                    Tether.of(
                        "Xvfb",
                        "-displayfd",
                        "1",
                        "-auth",
                        own.toString(),
                        "-nolisten",
                        "tcp",
                        "-noreset",
                        "-nocursor",
                        "-screen",
                        "0",
                        "1280x800x24",
                        "-fbdir",
                        folder.toString()))
                .redirectError(log.toFile()));
    String number = server.inputReader(US_ASCII).readLine();
    XDisplay display = new XDisplay(context, folder, ":" + number);
    if (number == null) {
      String said = new String(Files.readAllBytes(log), UTF_8);
      display.close();
      throw new IOException("Xvfb did not start: " + said);
    }
    return display;
  }

  /** An Xauthority file with one entry, for any host and display. */
  private static byte[] authority() {
    byte[] scheme = "MIT-MAGIC-COOKIE-1".getBytes(US_ASCII);
    byte[] secret = new byte[16];
    new SecureRandom().nextBytes(secret);
    return ByteBuffer.allocate(10 + scheme.length + secret.length)
        .putShort((short) 0xFFFF)
        .putInt(0)
        .putShort((short) scheme.length)
        .put(scheme)
        .putShort((short) secret.length)
        .put(secret)
        .array();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public boolean hasWindow() throws IOException {
    return !Frame.of(frame()).isBlank();
  }

  @Override
  public Sight look() throws IOException, InterruptedException {
    byte[] last = new byte[0];
    byte[] now = frame();
    for (int readings = 1; !Arrays.equals(now, last) && readings < MOST_READINGS; readings++) {
      Thread.sleep(PAUSE);
      last = now;
      now = frame();
    }
    ScreenText text = read(now);
    return new Sight(text.text(), text.targets(), Frame.of(now).png());
  }

  private byte[] frame() throws IOException {
    return Files.readAllBytes(folder.resolve("Xvfb_screen0"));
  }

  private ScreenText read(byte[] frame) throws IOException, InterruptedException {
    if (!Arrays.equals(frame, lastFrame)) {
      lastText =
          ScreenText.parse(
              run(Frame.of(frame).forReading(), "tesseract", "-", "-", "--psm", "11", "tsv"));
      lastFrame = frame;
    }
    return lastText;
  }

  @Override
  public void click(String target) throws IOException, InterruptedException {
    click(target, 1);
  }

  private void click(String target, int times) throws IOException, InterruptedException {
    ScreenText.Point point = read(frame()).find(target);
    // Without a window manager, keys go to the window under the pointer.
    run(
        new byte[0],
        "xdotool",
        "mousemove",
        "" + point.x(),
        "" + point.y(),
        "click",
        "--repeat",
        "" + times,
        "--delay",
        "20",
        "1");
  }

  @Override
  public void type(String target, String text) throws IOException, InterruptedException {
    // Three clicks select a field's text in every common toolkit.
    click(target, 3);
    press(Key.BACKSPACE);
    // Not as an argument, which every user of the machine can read.
    run(text.getBytes(UTF_8), "xdotool", "type", "--file", "-");
  }

  @Override
  public void press(Key key) throws IOException, InterruptedException {
    String symbol =
        switch (key) {
          case ENTER -> "Return";
          case SPACE -> "space";
          case BACKSPACE -> "BackSpace";
          case PAGE_UP -> "Prior";
          case PAGE_DOWN -> "Next";
          default -> CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, key.name());
        };
    run(new byte[0], "xdotool", "key", symbol);
  }

  @Override
  public void go(String path) throws IOException {
    throw new IOException("A desktop program has no paths to open.");
  }

  private String run(byte[] input, String... command) throws IOException, InterruptedException {
    Path output = folder.resolve("output");
    Path errors = folder.resolve("errors");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(output.toFile()).redirectError(errors.toFile());
    builder.environment().put("DISPLAY", name);
    builder.environment().put("XAUTHORITY", folder.resolve("cookie").toString());
    builder.environment().put("LC_ALL", "C.UTF-8");
    builder.environment().put("OMP_THREAD_LIMIT", "1");
    Process process = context.launch(builder);
    try (OutputStream in = process.getOutputStream()) {
      in.write(input);
    }
    if (process.waitFor() != 0) {
      throw new IOException(
          command[0] + " failed: " + new String(Files.readAllBytes(errors), UTF_8).strip());
    }
    return new String(Files.readAllBytes(output), UTF_8);
  }

  @Override
  public void close() {
    try {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      // A leftover in the temporary folder is no reason to lose a result.
    }
  }
}
