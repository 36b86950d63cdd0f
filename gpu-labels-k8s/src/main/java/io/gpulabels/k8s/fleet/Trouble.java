package io.gpulabels.k8s.fleet;

import io.gpulabels.k8s.ApplyResult;
import io.gpulabels.k8s.internal.Backoff;
import io.gpulabels.k8s.internal.Fights;
import io.gpulabels.k8s.internal.News;
import io.gpulabels.k8s.plan.Change;
import io.gpulabels.k8s.plan.Conflict;
import io.gpulabels.label.Key;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What keeps one Node from being as it should: failed writes, and other writers. Thread-safe. */
final class Trouble {
  private final String node;
  private final Backoff retry = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(2));
  private final Fights fights = new Fights();
  private final News news = new News();
  private Set<Key> contested = Set.of();

  Trouble(String node) {
    this.node = node;
  }

  /** Returns the keys to leave alone in the attempt that starts now. */
  synchronized Set<Key> contested() {
    contested = fights.paused();
    return contested;
  }

  synchronized boolean isWaiting() {
    return retry.isWaiting();
  }

  synchronized boolean isFailing() {
    return retry.isWaiting() || retry.isDue();
  }

  synchronized boolean isDue() {
    return retry.isDue() || (!contested.isEmpty() && !fights.paused().equals(contested));
  }

  synchronized void after(ApplyResult result) {
    if (!result.succeeded() && result.status() != ApplyResult.Status.NOT_FOUND) {
      failed(result.message());
      return;
    }
    retry.succeed();
    result.changes().stream()
        .filter(Change::restores)
        .forEach(change -> fights.restored(change.key()));
    news.problems(
        Stream.concat(
                result.conflicts().stream().filter(Conflict::needsAttention),
                fights.paused().stream()
                    .map(
                        key ->
                            "another writer keeps changing "
                                + key
                                + "; leaving it alone for a while"))
            .map(problem -> "Node " + node + ": " + problem)
            .toList());
  }

  synchronized void failed(String message) {
    retry.fail();
    if (!Thread.currentThread().isInterrupted()) {
      news.problems(List.of("Node " + node + " will be tried again: " + message));
    }
  }
}
