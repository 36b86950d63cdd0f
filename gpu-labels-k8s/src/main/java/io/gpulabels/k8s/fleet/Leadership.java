package io.gpulabels.k8s.fleet;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.gpulabels.k8s.internal.ApiErrors;
import io.gpulabels.k8s.internal.Backoff;
import io.gpulabels.k8s.internal.Candidacy;
import io.gpulabels.k8s.internal.News;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stands for election, again and again. Without a Lease, it always leads. */
final class Leadership implements AutoCloseable {
  record Lease(String namespace, String name) {}

  private final KubernetesClient client;
  private final @Nullable Lease lease;
  private final Runnable changed;
  private final News news = new News();
  private final Backoff outage = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(15));
  private volatile @Nullable Candidacy candidacy;

  Leadership(KubernetesClient client, @Nullable Lease lease, Runnable changed) {
    this.client = client;
    this.lease = lease;
    this.changed = changed;
  }

  boolean isLeading() {
    Candidacy standing = candidacy;
    return lease == null || (standing != null && standing.leads());
  }

  boolean isStandingBy() {
    return candidacy != null && !isLeading();
  }

  /** Enters an election unless one is under way. */
  void stand() {
    Candidacy standing = candidacy;
    if (lease == null || outage.isWaiting() || (standing != null && !standing.isOver())) {
      return;
    }
    candidacy = null;
    try {
      candidacy = new Candidacy(client, lease.namespace(), lease.name(), changed);
      outage.succeed();
      news.problems(List.of());
    } catch (KubernetesClientException e) {
      outage.fail();
      news.problems(
          Thread.currentThread().isInterrupted()
              ? List.of()
              : List.of(
                  "cannot use the Lease "
                      + lease.namespace()
                      + "/"
                      + lease.name()
                      + ": "
                      + ApiErrors.reason(e)));
    }
  }

  @Override
  public void close() {
    Candidacy last = candidacy;
    candidacy = null;
    if (last != null) {
      last.close();
    }
  }
}
