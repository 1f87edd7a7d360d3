package io.agentworkbench.engine.internal.local;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.store.MemoryIndex;
import io.agentworkbench.run.Message;
import io.agentworkbench.run.Page;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.run.Spend;
import io.agentworkbench.run.UnknownRunException;
import io.agentworkbench.spi.RunIndex;
import io.agentworkbench.spi.RunStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds runs in the store's index, and reads the journals of only those that an answer shows. */
public final class Queries {
  private static final Logger LOG = LoggerFactory.getLogger(Queries.class);

  /** In the mark of a page of questions, between a run's position and a question's number. */
  private static final char QUESTION = '~';

  private final RunStore store;
  private final Function<String, RunResult<JsonNode>> reader;

  /** What the last list of a store without an index has left out, until someone asks. */
  private final AtomicReference<@Nullable List<String>> leftOut = new AtomicReference<>();

  Queries(RunStore store, Function<String, RunResult<JsonNode>> reader) {
    this.store = store;
    this.reader = reader;
  }

  public Page<RunSummary> runs(RunQuery query) {
    List<RunSummary> found = matching(query).limit(query.limit() + 1L).toList();
    return found.size() > query.limit()
        ? new Page<>(
            found.subList(0, query.limit()), Optional.of(found.get(query.limit() - 1).position()))
        : new Page<>(found, Optional.empty());
  }

  public Page<Question> questions(RunQuery query) {
    String mark = query.cursor().orElse("");
    int split = mark.lastIndexOf(QUESTION);
    String begun = split < 0 ? "" : mark.substring(0, split);
    int shown = split < 0 ? 0 : number(mark.substring(split + 1));
    // A space sorts before all that an id can hold, so the run of the last page is found again.
    RunQuery runs = (split < 0 ? query : query.after(begun + " ")).withQuestions();
    List<Question> page = new ArrayList<>();
    String last = "";
    for (Iterator<RunSummary> found = matching(runs).iterator(); found.hasNext(); ) {
      RunSummary run = found.next();
      for (Question question : open(run)) {
        if (run.position().equals(begun) && number(question.id()) <= shown) {
          continue;
        }
        if (page.size() == query.limit()) {
          return new Page<>(page, Optional.of(last));
        }
        page.add(question);
        last = run.position() + QUESTION + question.id();
      }
    }
    return new Page<>(page, Optional.empty());
  }

  public List<Question> questions() {
    return oldestFirst(RunQuery.all().withQuestions())
        .flatMap(run -> run.questions().stream())
        .toList();
  }

  public List<Message> inbox() {
    return oldestFirst(RunQuery.all().withMessages())
        .flatMap(run -> run.messages().stream())
        .sorted(Comparator.comparing(Message::time))
        .toList();
  }

  public Map<String, Spend> spend(String label, Instant from, Instant until) {
    return Collections.unmodifiableMap(MemoryIndex.of(store).spend(label, from, until));
  }

  public List<String> unreadable() {
    List<String> known = leftOut.getAndSet(null);
    return known != null ? known : MemoryIndex.of(store).unreadable();
  }

  /** The ids of the runs that have not ended, the oldest first. */
  List<String> unfinished() {
    store.index().ifPresent(RunIndex::verify);
    RunQuery query =
        RunQuery.all().withStatus(RunStatus.RUNNING, RunStatus.WAITING, RunStatus.SUSPENDED);
    return all(query).reversed().stream().map(RunSummary::runId).toList();
  }

  /** Every page's runs. */
  List<RunSummary> all(RunQuery query) {
    return matching(query.withLimit(RunQuery.MAX_LIMIT)).toList();
  }

  /** One damaged run must not hide the others; reading it by its id says what is wrong. */
  Optional<RunResult<JsonNode>> read(String id) {
    try {
      return Optional.of(reader.apply(id));
    } catch (UnknownRunException deletedMeanwhile) {
      return Optional.empty();
    } catch (WorkbenchException e) {
      LOG.warn("Run {} is left out of the list. {}", id, e.getMessage());
      return Optional.empty();
    }
  }

  private Stream<RunResult<JsonNode>> oldestFirst(RunQuery query) {
    return all(query).reversed().stream().flatMap(run -> read(run.runId()).stream());
  }

  /** The index does not know of replies that have only been posted. */
  private List<Question> open(RunSummary run) {
    return read(run.runId()).map(RunResult::questions).orElse(List.of()).stream()
        .sorted(Comparator.comparingInt(question -> number(question.id())))
        .toList();
  }

  private static int number(String questionId) {
    Integer number = questionId.isEmpty() ? null : Ints.tryParse(questionId.substring(1));
    if (number == null) {
      throw new WorkbenchException(
          "That marks no page of questions. Pass on what the page before gave as its next.");
    }
    return number;
  }

  /** The runs of this page and all later ones, fetched as they are needed. */
  private Stream<RunSummary> matching(RunQuery query) {
    RunIndex index = MemoryIndex.of(store);
    if (store.index().isEmpty()) {
      leftOut.set(index.unreadable());
    }
    Set<RunStatus> wanted = query.statuses();
    // One more than a page, to tell whether there is another.
    RunQuery recorded =
        query
            .withLimit(Math.min(query.limit() + 1, RunQuery.MAX_LIMIT))
            .withStatus(
                wanted.contains(RunStatus.SUSPENDED)
                    ? Sets.union(wanted, Set.of(RunStatus.RUNNING))
                    : wanted);
    return Streams.stream(
            new AbstractIterator<RunSummary>() {
              private Iterator<RunSummary> batch = Collections.emptyIterator();
              private @Nullable RunQuery next = recorded;

              @Override
              protected @Nullable RunSummary computeNext() {
                if (!batch.hasNext() && next != null) {
                  List<RunSummary> found = index.find(next);
                  batch = found.iterator();
                  next =
                      found.size() < recorded.limit()
                          ? null
                          : recorded.after(found.getLast().position());
                }
                return batch.hasNext() ? batch.next() : endOfData();
              }
            })
        .map(this::asItStands)
        .filter(run -> wanted.contains(run.status()));
  }

  /** A run without a stop that nobody holds has crashed, unless it has stopped just now. */
  private RunSummary asItStands(RunSummary run) {
    try {
      if (run.status() != RunStatus.RUNNING || store.held(run.runId())) {
        return run;
      }
      RunSummary now = run;
      for (var event : store.read(run.runId(), run.sequence())) {
        now = now.after(event);
      }
      return now.status() == RunStatus.RUNNING ? now.withStatus(RunStatus.SUSPENDED) : now;
    } catch (WorkbenchException deletedOrDamaged) {
      return run.withStatus(RunStatus.SUSPENDED);
    }
  }
}
