package io.agentworkbench.engine.internal.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.collect.Lists;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import io.agentworkbench.internal.files.AtomicFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;

/**
 * Entries in order, as a tree of two levels: a table that is replaced as a whole, and pages that
 * never change. Readers take no lock, and start again if a page is gone. There is one writer at a
 * time.
 */
record IndexPages(Path folder) {
  private static final int PAGE_ENTRIES = 128;
  private static final String TABLE = "table";

  /**
   * @param first the lowest position in it
   * @param tags those of all its entries
   */
  record Leaf(long name, String first, BitSet tags) {}

  /** In ascending order. */
  List<Leaf> table() throws IOException {
    byte[] sealed = Files.readAllBytes(folder.resolve(TABLE));
    ByteBuffer in = ByteBuffer.wrap(sealed, 0, Sealed.length(sealed));
    List<Leaf> table = new ArrayList<>();
    for (int count = in.getInt(); count > 0; count--) {
      table.add(new Leaf(in.getLong(), new String(field(in), US_ASCII), BitSet.valueOf(field(in))));
    }
    return table;
  }

  private static byte[] field(ByteBuffer in) {
    byte[] bytes = new byte[in.getShort()];
    in.get(bytes);
    return bytes;
  }

  private List<IndexEntry> read(Leaf leaf) throws IOException {
    return read(leaf, tags -> true);
  }

  List<IndexEntry> read(Leaf leaf, Predicate<BitSet> sieve) throws IOException {
    return IndexEntry.decode(Files.readAllBytes(file(leaf.name)), sieve);
  }

  /** What can still be read, whatever has happened to the files. */
  List<IndexEntry> salvage() throws IOException {
    List<IndexEntry> entries = new ArrayList<>();
    try {
      for (Leaf leaf : table()) {
        try {
          entries.addAll(read(leaf));
        } catch (NoSuchFileException | Sealed.BrokenException lost) {
          // Its runs are read from their journals again.
        }
      }
    } catch (NoSuchFileException | Sealed.BrokenException lost) {
      // Likewise.
    }
    return entries;
  }

  /** Puts these entries in place of all. */
  void replace(Collection<IndexEntry> entries) throws IOException {
    Disk.makeUnsynced(folder);
    List<String> old = Disk.list(folder);
    publish(write(entries.stream().sorted(Comparator.comparing(IndexEntry::position)).toList()));
    for (String name : old) {
      if (!name.equals(TABLE)) {
        Files.deleteIfExists(folder.resolve(name));
      }
    }
  }

  /** Sets the entry at each position, or removes it. Only the pages concerned are written. */
  void change(NavigableMap<String, Optional<IndexEntry>> changes) throws IOException {
    List<Leaf> table = table();
    List<Leaf> next = new ArrayList<>();
    List<Leaf> replaced = new ArrayList<>();
    if (table.isEmpty()) {
      next.addAll(write(changes.values().stream().flatMap(Optional::stream).toList()));
    }
    for (int i = 0; i < table.size(); i++) {
      Leaf leaf = table.get(i);
      Map<String, Optional<IndexEntry>> here =
          changes.subMap(
              i == 0 ? "" : leaf.first, i + 1 < table.size() ? table.get(i + 1).first : "Z");
      if (here.isEmpty()) {
        next.add(leaf);
        continue;
      }
      Map<String, IndexEntry> entries = new TreeMap<>();
      read(leaf).forEach(entry -> entries.put(entry.position(), entry));
      entries.keySet().removeIf(here::containsKey);
      here.forEach((position, entry) -> entry.ifPresent(now -> entries.put(position, now)));
      next.addAll(write(List.copyOf(entries.values())));
      replaced.add(leaf);
    }
    publish(next);
    for (Leaf leaf : replaced) {
      Files.deleteIfExists(file(leaf.name));
    }
  }

  private List<Leaf> write(List<IndexEntry> sorted) throws IOException {
    List<Leaf> leaves = new ArrayList<>();
    // Of equal size, so that a run which ends late does not split off a page of one entry.
    int pages = Math.max(1, Math.ceilDiv(sorted.size(), PAGE_ENTRIES));
    for (List<IndexEntry> page :
        Lists.partition(sorted, Math.max(1, Math.ceilDiv(sorted.size(), pages)))) {
      BitSet tags = new BitSet();
      page.forEach(entry -> tags.or(entry.tagSet()));
      Leaf leaf =
          new Leaf(ThreadLocalRandom.current().nextLong(), page.getFirst().position(), tags);
      Disk.writeUnsynced(file(leaf.name), IndexEntry.encode(page));
      leaves.add(leaf);
    }
    return leaves;
  }

  private void publish(List<Leaf> table) throws IOException {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeInt(table.size());
    for (Leaf leaf : table) {
      out.writeLong(leaf.name);
      for (byte[] field : List.of(leaf.first.getBytes(US_ASCII), leaf.tags.toByteArray())) {
        out.writeShort(field.length);
        out.write(field);
      }
    }
    AtomicFiles.replace(
        folder.resolve(TABLE),
        "draft",
        draft -> Disk.writeUnsynced(draft, Sealed.seal(out.toByteArray())));
  }

  private Path file(long name) {
    return folder.resolve(Long.toHexString(name));
  }
}
