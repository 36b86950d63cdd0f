package io.gpulabels.k8s.internal;

import io.gpulabels.label.Key;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Notices another writer that keeps undoing one of our keys, and gives way for longer and longer.
 */
public final class Fights {
  private static final int FREE_RESTORES = 3;
  private static final Duration PEACE = Duration.ofMinutes(20);

  private static final class Fight {
    private final Backoff pause = new Backoff(Duration.ofSeconds(10), PEACE.dividedBy(2));
    private int restores;
    private long lastNanos;
  }

  private final Map<Key, Fight> fights = new HashMap<>();

  /** Counts a restored key, and returns how long it will now be left alone, if at all. */
  public Optional<Duration> restored(Key key) {
    Fight fight = fights.computeIfAbsent(key, absent -> new Fight());
    fight.lastNanos = System.nanoTime();
    return ++fight.restores < FREE_RESTORES ? Optional.empty() : Optional.of(fight.pause.fail());
  }

  /** Returns the keys to leave alone for now. */
  public Set<Key> paused() {
    fights.values().removeIf(fight -> System.nanoTime() - fight.lastNanos > PEACE.toNanos());
    Set<Key> paused = new HashSet<>();
    fights.forEach(
        (key, fight) -> {
          if (fight.pause.isWaiting()) {
            paused.add(key);
          }
        });
    return paused;
  }
}
