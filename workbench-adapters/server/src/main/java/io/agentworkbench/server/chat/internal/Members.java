package io.agentworkbench.server.chat.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Sets;
import com.google.common.io.BaseEncoding;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Who is heard. */
public final class Members {
  private static final Duration LIFE = Duration.ofMinutes(10);

  /** Too many to guess, so wrong tries need no count, by which a stranger could spoil a code. */
  private static final int CODE_BYTES = 10;

  private static final SecureRandom RANDOM = new SecureRandom();

  private record Code(String text, Instant end) {}

  private final Set<String> allowed;
  private final Memory memory;
  private final InstantSource clock;
  private final AtomicReference<@Nullable Code> code = new AtomicReference<>();

  public Members(Set<String> allowed, Memory memory, InstantSource clock) {
    this.allowed = Set.copyOf(allowed);
    this.memory = memory;
    this.clock = clock;
  }

  public Set<String> all() {
    return Sets.union(allowed, memory.paired);
  }

  public String newCode() {
    byte[] bytes = new byte[CODE_BYTES];
    RANDOM.nextBytes(bytes);
    String text = BaseEncoding.base32().encode(bytes);
    code.set(new Code(text, clock.instant().plus(LIFE)));
    return text;
  }

  /** Whether this was the code, which is then spent. */
  boolean pair(String user, String typed) {
    Code open = code.get();
    boolean right =
        open != null
            && clock.instant().isBefore(open.end)
            && MessageDigest.isEqual(
                open.text.getBytes(UTF_8), typed.toUpperCase(Locale.ROOT).getBytes(UTF_8))
            && code.compareAndSet(open, null);
    if (right) {
      memory.paired.add(user);
    }
    return right;
  }
}
