package io.gpulabels.k8s.internal;

import static java.net.HttpURLConnection.HTTP_CONFLICT;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfig;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;

/**
 * One run for the Lease, which is over once the Lease has been won and lost. This is the elector
 * that the Operator SDK uses, without the SDK's part: on losing, that exits the JVM or keeps
 * reconciling.
 */
public final class Candidacy implements AutoCloseable {

  private static final Duration VALID = Duration.ofSeconds(30);
  private static final Duration TRUSTED = Duration.ofSeconds(20);
  private static final Duration RETRY = Duration.ofSeconds(2);

  private final LeaderElector elector;
  private final CompletableFuture<?> election;
  private volatile boolean won;
  private volatile long renewedAt;

  /** Enters the election. Throws if this client could never take the Lease. */
  public Candidacy(KubernetesClient client, String namespace, String name, Runnable changed) {
    checkAccess(client, namespace, name);
    String identity =
        Objects.requireNonNullElse(System.getenv("HOSTNAME"), "gpu-labels")
            + "_"
            + UUID.randomUUID();
    LeaderCallbacks callbacks =
        new LeaderCallbacks(
            () -> {
              won = true;
              changed.run();
            },
            () -> {
              won = false;
              changed.run();
            },
            leader -> {});
    elector =
        client
            .leaderElector()
            .withConfig(
                new LeaderElectionConfig(
                    new TimedLock(namespace, name, identity),
                    VALID,
                    TRUSTED,
                    RETRY,
                    callbacks,
                    false,
                    name))
            .build();
    election = elector.start();
  }

  /** A renewal can hang for longer than the Lease lasts, and the elector says nothing meanwhile. */
  public boolean leads() {
    return won && System.nanoTime() - renewedAt < TRUSTED.toNanos();
  }

  /** Returns whether it is time for a new run. */
  public boolean isOver() {
    return election.isDone();
  }

  /** Withdraws, and hands the Lease on. Call it only when no pass is running. */
  @Override
  public void close() {
    boolean led = leads();
    election.cancel(true);
    try {
      if (led) {
        elector.release();
      }
    } catch (KubernetesClientException e) {
      LoggerFactory.getLogger(Candidacy.class).debug("The Lease is left to expire", e);
    }
  }

  /** The elector would retry for ever, and tell only its own log why. */
  private static void checkAccess(KubernetesClient client, String namespace, String name) {
    var lease =
        client.resource(
            new LeaseBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName(name)
                .endMetadata()
                .build());
    try {
      if (lease.get() == null) {
        lease.dryRun().create();
      }
    } catch (KubernetesClientException e) {
      if (e.getCode() != HTTP_CONFLICT) {
        throw e;
      }
    }
  }

  private final class TimedLock extends LeaseLock {
    TimedLock(String namespace, String name, String identity) {
      super(namespace, name, identity);
    }

    @Override
    public synchronized void create(KubernetesClient client, LeaderElectionRecord record) {
      timed(() -> super.create(client, record));
    }

    @Override
    public synchronized void update(KubernetesClient client, LeaderElectionRecord record) {
      timed(() -> super.update(client, record));
    }

    /** A null would be left out of the patch, and a released Lease would keep its holder. */
    @Override
    protected Lease toResource(LeaderElectionRecord record, ObjectMetaBuilder metadata) {
      Lease lease = super.toResource(record, metadata);
      lease.getSpec().setHolderIdentity(Objects.requireNonNullElse(record.getHolderIdentity(), ""));
      return lease;
    }

    private void timed(Runnable write) {
      long sent = System.nanoTime();
      write.run();
      renewedAt = sent;
    }
  }
}
