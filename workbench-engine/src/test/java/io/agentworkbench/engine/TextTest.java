package io.agentworkbench.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.AgentText;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.spi.TextListener;
import io.agentworkbench.testing.FakeClock;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TextTest {
  private static final String SECRET = "abab-abab-9Xq7";
  private static final Workflow<String, String> DRAFT =
      Workflow.define(
          "draft", String.class, String.class, (flow, input) -> flow.agent("draft").prompt("Go."));

  private final List<AgentText> heard = new CopyOnWriteArrayList<>();

  private interface Writer {
    String write(AgentContext context) throws Exception;
  }

  private static WorkbenchBuilder host(Writer writer) {
    return Workbench.builder()
        .store(RunStores.inMemory())
        .runtime(
            new AgentRuntime() {
              @Override
              public String name() {
                return "writer";
              }

              @Override
              public Set<Capability> capabilities() {
                return Set.of();
              }

              @Override
              public AgentResult call(AgentRequest request, AgentContext context) {
                try {
                  return AgentResult.ofText(writer.write(context));
                } catch (Exception e) {
                  throw new AgentException(AgentException.Kind.TRANSIENT, "broke", e);
                }
              }
            });
  }

  @Test
  void aStuckOrThrowingListenerHoldsNothingUpAndLosesNothing() throws Exception {
    CountDownLatch answered = new CountDownLatch(1);
    CountDownLatch all = new CountDownLatch(5_000);
    WorkbenchBuilder host =
        host(
            context -> {
              IntStream.range(0, 5_000).forEach(i -> context.text(i + ";"));
              answered.countDown();
              return "done";
            });
    host.textListener(
        text -> {
          Uninterruptibles.awaitUninterruptibly(answered);
          heard.add(text);
          all.countDown();
          throw new IllegalStateException("The socket is closed.");
        });
    try (Workbench workbench = host.build()) {
      RunResult<String> result = workbench.run(DRAFT, "x");
      all.await();

      assertThat(result.succeeded()).isTrue();
      assertThat(text())
          .isEqualTo(
              IntStream.range(0, 5_000).mapToObj(i -> i + ";").collect(Collectors.joining()));
      assertThat(workbench.events(result.runId(), 0)).hasSizeLessThan(10);
    }
  }

  @Test
  void aSecretIsMaskedHoweverItIsSplitAndABrokenStreamStartsAgainAtZero() throws Exception {
    AtomicInteger deliveries = new AtomicInteger();
    FakeClock clock = new FakeClock();
    CountDownLatch ended = new CountDownLatch(1);
    String answer = "ab" + SECRET + " \uD83D\uDE00 " + SECRET + "abab";
    WorkbenchBuilder host =
        host(
            context -> {
              ProcessBuilder tool = new ProcessBuilder("true");
              tool.environment().put("BANK_TOKEN", SECRET);
              context.launch(tool).waitFor();
              if (deliveries.incrementAndGet() == 1) {
                context.text("First " + SECRET.substring(0, 12));
                throw new IOException();
              }
              answer.chars().forEach(c -> context.text(String.valueOf((char) c)));
              return answer;
            });
    host.clock(clock)
        .listener(
            new TextListener() {
              @Override
              public void onText(AgentText text) {
                heard.add(text);
              }

              @Override
              public void onEvent(RunEvent entry) {
                if (entry.event() instanceof Event.RunStopped) {
                  ended.countDown();
                }
              }
            });
    try (Workbench workbench = host.build()) {
      workbench.start(DRAFT, "x");
      clock.advanceToNextAlarm();
      ended.await();
    }

    assertThat(text()).isEqualTo("First ab[BANK_TOKEN] \uD83D\uDE00 [BANK_TOKEN]abab");
    assertThat(heard.subList(0, 2)).map(AgentText::offset).containsExactly(0L, 0L);
    assertThat(heard).map(AgentText::text).contains("\uD83D\uDE00");
  }

  @Test
  void aRuntimeThatDoesNotStreamGivesItsAnswerAsOnePiece() throws Exception {
    BlockingQueue<AgentText> pieces = new LinkedBlockingQueue<>();
    try (Workbench workbench = host(context -> "All of it.").textListener(pieces::add).build()) {
      String id = workbench.run(DRAFT, "x").runId();
      assertThat(pieces.take()).isEqualTo(new AgentText(id, "draft", "draft@1", 0, "All of it."));
    }
  }

  private String text() {
    return heard.stream().map(AgentText::text).collect(Collectors.joining());
  }
}
