package io.agentworkbench.templates.develop.internal.visual;

import io.agentworkbench.templates.develop.internal.state.Capture;
import io.agentworkbench.templates.internal.browser.BrowserSupport.Image;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Compares two images pixel by pixel. */
final class Pixels {
  /** Compression and anti-aliasing move a colour channel by less than this. */
  private static final int NOISE = 16;

  private static final int CELLS_ACROSS = 6;
  private static final int MAX_REGIONS = 6;

  /** The share of the reference's pixels that differ, and where, the worst first. */
  record Difference(double share, List<Capture.Region> regions) {}

  private Pixels() {}

  static Difference compare(Image reference, Image actual) {
    int width = reference.width();
    int height = reference.height();
    int cellWidth = Math.ceilDiv(width, CELLS_ACROSS);
    int cellHeight = Math.ceilDiv(height, CELLS_ACROSS);
    List<Capture.Region> regions = new ArrayList<>();
    long all = 0;
    for (int top = 0; top < height; top += cellHeight) {
      for (int left = 0; left < width; left += cellWidth) {
        int across = Math.min(cellWidth, width - left);
        int down = Math.min(cellHeight, height - top);
        int differing = 0;
        for (int y = top; y < top + down; y++) {
          for (int x = left; x < left + across; x++) {
            boolean outside = x >= actual.width() || y >= actual.height();
            differing +=
                outside || differ(reference.argb().applyAsInt(x, y), actual.argb().applyAsInt(x, y))
                    ? 1
                    : 0;
          }
        }
        all += differing;
        if (differing > 0) {
          regions.add(
              new Capture.Region(left, top, across, down, differing / ((double) across * down)));
        }
      }
    }
    regions.sort(Comparator.comparingDouble(Capture.Region::difference).reversed());
    return new Difference(
        all / ((double) width * height), regions.stream().limit(MAX_REGIONS).toList());
  }

  private static boolean differ(int first, int second) {
    for (int shift = 0; shift <= 16; shift += 8) {
      if (Math.abs(onWhite(first, shift) - onWhite(second, shift)) > NOISE) {
        return true;
      }
    }
    return false;
  }

  /** A design tool exports an empty background as transparent, and a browser shows it white. */
  private static int onWhite(int argb, int shift) {
    int alpha = argb >>> 24;
    return (((argb >> shift) & 0xFF) * alpha + 0xFF * (0xFF - alpha)) / 0xFF;
  }
}
