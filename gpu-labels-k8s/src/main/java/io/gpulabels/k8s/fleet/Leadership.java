package io.gpulabels.k8s.fleet;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import io.gpulabels.k8s.internal.Backoff;
import io.gpulabels.k8s.internal.News;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Stands for election, again and again. Without a Lease, it always leads. */
final class Leadership implements AutoCloseable {
  record Lease(String namespace, String name) {}

  private static final Duration TERM = Duration.ofSeconds(15);
  private static final Duration RENEWAL = Duration.ofSeconds(10);
  private static final Duration RETRY = Duration.ofSeconds(2);

  private final KubernetesClient client;
  private final @Nullable Lease lease;
  private final Runnable changed;
  private final String identity =
      Objects.toString(System.getenv("HOSTNAME"), "gpu-labels") + "_" + UUID.randomUUID();
  private final News news = new News();
  private final Backoff doubt = new Backoff(TERM, Duration.ofMinutes(10));
  private @Nullable CompletableFuture<?> election;
  private volatile boolean leading;
  private volatile boolean leaderKnown;

  Leadership(KubernetesClient client, @Nullable Lease lease, Runnable changed) {
    this.client = client;
    this.lease = lease;
    this.changed = changed;
    leading = lease == null;
    leaderKnown = leading;
  }

  boolean isLeading() {
    return leading;
  }

  /**
   * Returns whether anyone was seen to lead, which a controller that may not read its Lease never
   * does.
   */
  boolean isSettled() {
    return leaderKnown;
  }

  /** Enters an election unless one is under way. */
  void stand() {
    if (lease == null) {
      return;
    }
    if (election == null || election.isDone()) {
      leading = false;
      doubt.fail();
      election =
          client
              .leaderElector()
              .withConfig(
                  new LeaderElectionConfigBuilder()
                      .withName(lease.name())
                      .withLock(new LeaseLock(lease.namespace(), lease.name(), identity))
                      .withLeaseDuration(TERM)
                      .withRenewDeadline(RENEWAL)
                      .withRetryPeriod(RETRY)
                      .withReleaseOnCancel(true)
                      .withLeaderCallbacks(
                          new LeaderCallbacks(
                              () -> lead(true), () -> lead(false), leader -> leaderKnown = true))
                      .build())
              .build()
              .start();
    }
    news.problems(
        leaderKnown || !doubt.isDue()
            ? List.of()
            : List.of(
                "cannot take or read the Lease "
                    + lease.namespace()
                    + "/"
                    + lease.name()
                    + "; it takes the API server, that namespace, and create, get, update and patch on leases"));
  }

  private void lead(boolean now) {
    leading = now;
    changed.run();
  }

  @Override
  public void close() {
    if (election != null) {
      election.cancel(true);
    }
  }
}
