package io.agentworkbench.engine.internal.store;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.text.StoreRules;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.spi.Journal;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** A held run's journal file. */
final class FileJournal implements Journal {
  private static final int LINES_A_WRITE = 2048;
  private static final int MANY_LINES = 256;

  private final RunFolder run;
  private final RunLock hold;
  private final PostWatcher watcher;

  private final List<RunEvent> history;
  private final IndexKeeper.Hold indexed;
  private final Output output;
  private final GroupCommit<RunEvent> commit;
  private final AtomicBoolean closed = new AtomicBoolean();
  private long last;
  private boolean outdated;

  /** Reads the whole journal first, so that nothing is cut from one that is damaged. */
  FileJournal(RunFolder run, RunLock hold, PostWatcher watcher, IndexKeeper index)
      throws IOException {
    this.run = run;
    this.hold = hold;
    this.watcher = watcher;
    Blobs blobs = new Blobs(run.blobs());
    JournalReader.Contents contents = JournalReader.read(run, blobs, 0);
    history = contents.events();
    last = history.size();
    outdated = contents.version() < Lines.VERSION;
    indexed = index.new Hold(run, history);
    output = Output.after(contents, run.journal(), blobs);
    commit = new GroupCommit<>(output);
  }

  @Override
  public List<RunEvent> history() {
    return history;
  }

  @Override
  public void append(RunEvent event) {
    if (closed.get()) {
      throw StoreRules.closed(run.id());
    }
    try {
      commit.requireSound();
      StoreRules.requireNext(event, last);
      indexed.appending(event);
      if (outdated) {
        Migration.raise(run.journal());
        outdated = false;
      }
      commit.append(event);
      last++;
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  @Override
  public void sync() {
    try {
      commit.sync();
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  @Override
  public void onPost(Runnable listener) {
    if (!closed.get()) {
      watcher.watch(run, listener);
    }
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    try (hold;
        output) {
      watcher.forget(run);
      // An earlier failure has been thrown already.
      if (!commit.failed()) {
        commit.sync();
        indexed.ended();
      }
    } catch (IOException e) {
      throw unwritable(e);
    }
    indexed.released();
  }

  private WorkbenchException unwritable(IOException cause) {
    return Disk.failure("write the journal of run '" + run.id() + "'", run.journal(), cause);
  }

  /** Two handles on one file, each for the operation that it does regardless of interrupts. */
  private record Output(RandomAccessFile file, AsynchronousFileChannel channel, Blobs blobs)
      implements GroupCommit.Sink<RunEvent>, AutoCloseable {
    static Output after(JournalReader.Contents contents, Path path, Blobs blobs)
        throws IOException {
      RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
      try {
        if (file.length() > contents.length()) {
          file.setLength(contents.length());
        }
        file.seek(contents.length());
        if (!contents.terminated()) {
          file.write('\n');
        }
        if (!contents.events().isEmpty()) {
          // The last holder may have died between writing and syncing what is about to be reused.
          file.getFD().sync();
        }
        return new Output(
            file, AsynchronousFileChannel.open(path, StandardOpenOption.WRITE), blobs);
      } catch (IOException e) {
        file.close();
        throw e;
      }
    }

    @Override
    public void write(List<RunEvent> events) throws IOException {
      for (List<RunEvent> some : Lists.partition(events, LINES_A_WRITE)) {
        // Whoever made so many records is waiting for them, so the other cores are free.
        Stream<RunEvent> stream = some.size() < MANY_LINES ? some.stream() : some.parallelStream();
        byte[][] lines = stream.map(Output::plainLine).toArray(byte[][]::new);
        for (int i = 0; i < lines.length; i++) {
          if (lines[i].length == 0) {
            lines[i] = Lines.sealed(Lines.write(blobs.pack(some.get(i).toJson())));
          }
        }
        file.write(Bytes.concat(lines));
      }
    }

    /** Empty if the record may need blobs, which one thread at a time makes. */
    private static byte[] plainLine(RunEvent event) {
      try {
        byte[] json = Lines.write(event);
        return Blobs.mayChange(json) ? new byte[0] : Lines.sealed(json);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void force() throws IOException {
      channel.force(false);
    }

    @Override
    public void close() throws IOException {
      try (file) {
        channel.close();
      }
    }
  }
}
