package io.agentworkbench.browser.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import javax.imageio.ImageIO;

/** What an X screen shows. */
final class Frame {
  /** Screen fonts are too small for Tesseract. */
  static final int ZOOM = 3;

  private final int width;
  private final int height;
  private final int[] pixels;

  private Frame(int width, int height, int[] pixels) {
    this.width = width;
    this.height = height;
    this.pixels = pixels;
  }

  /** From the XWD file that Xvfb keeps of a screen with 32 bits for each pixel. */
  static Frame of(byte[] xwd) {
    ByteBuffer file = ByteBuffer.wrap(xwd);
    int width = file.getInt(16);
    int height = file.getInt(20);
    int[] pixels = new int[width * height];
    int afterHeaderAndColours = file.getInt(0) + 12 * file.getInt(76);
    file.order(file.getInt(28) == 0 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN)
        .position(afterHeaderAndColours)
        .asIntBuffer()
        .get(pixels);
    Arrays.setAll(pixels, at -> pixels[at] & 0xFFFFFF);
    return new Frame(width, height, pixels);
  }

  boolean isBlank() {
    return Arrays.stream(pixels).allMatch(pixel -> pixel == 0);
  }

  byte[] png() throws IOException {
    var image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    image.setRGB(0, 0, width, height, pixels, 0, width);
    var bytes = new ByteArrayOutputStream();
    ImageIO.write(image, "png", bytes);
    return bytes.toByteArray();
  }

  /** An enlarged grey PGM image, without the empty screen to the right of and below the windows. */
  byte[] forReading() {
    int right = 1;
    int bottom = 1;
    for (int at = 0; at < pixels.length; at++) {
      if (pixels[at] != 0) {
        right = Math.max(right, at % width);
        bottom = Math.max(bottom, at / width);
      }
    }
    var image = new ByteArrayOutputStream();
    image.writeBytes("P5 %s %s 255\n".formatted(right * ZOOM, bottom * ZOOM).getBytes(US_ASCII));
    byte[] row = new byte[right * ZOOM];
    for (int y = 0; y < bottom * ZOOM; y++) {
      for (int x = 0; x < row.length; x++) {
        row[x] =
            (byte)
                ((across(x, y / ZOOM) * (ZOOM - y % ZOOM) + across(x, y / ZOOM + 1) * (y % ZOOM))
                    / ZOOM);
      }
      image.writeBytes(row);
    }
    return image.toByteArray();
  }

  private int across(int zoomedX, int y) {
    int at = y * width + zoomedX / ZOOM;
    return (grey(pixels[at]) * (ZOOM - zoomedX % ZOOM) + grey(pixels[at + 1]) * (zoomedX % ZOOM))
        / ZOOM;
  }

  private static int grey(int rgb) {
    return (3 * (rgb >> 16) + 6 * ((rgb >> 8) & 0xFF) + (rgb & 0xFF)) / 10;
  }
}
