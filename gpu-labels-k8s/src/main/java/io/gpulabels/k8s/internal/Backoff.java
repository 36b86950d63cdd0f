package io.gpulabels.k8s.internal;

import java.time.Duration;

/** A wait that doubles with each failure in a row. Not thread-safe. */
public final class Backoff {
  private final long firstNanos;
  private final long longestNanos;
  private long waitNanos;
  private long failedAt;

  /** Makes one that is not waiting. */
  public Backoff(Duration first, Duration longest) {
    firstNanos = first.toNanos();
    longestNanos = longest.toNanos();
  }

  /** Starts the next wait, and returns its length. */
  public Duration fail() {
    waitNanos = Math.min(longestNanos, Math.max(firstNanos, waitNanos * 2));
    failedAt = System.nanoTime();
    return Duration.ofNanos(waitNanos);
  }

  /** Ends the run of failures. */
  public void succeed() {
    waitNanos = 0;
  }

  /** Returns whether a wait is under way. */
  public boolean isWaiting() {
    return waitNanos > 0 && System.nanoTime() - failedAt < waitNanos;
  }

  /** Returns whether the last attempt failed, and it is time for the next. */
  public boolean isDue() {
    return waitNanos > 0 && !isWaiting();
  }
}
