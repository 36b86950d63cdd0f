package io.gpulabels.k8s.fleet;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.gpulabels.BadInputException;
import io.gpulabels.GpuLabels;
import io.gpulabels.k8s.internal.RuledLabels;
import io.gpulabels.k8s.internal.StatusServer;
import io.gpulabels.k8s.internal.Ticker;
import io.gpulabels.k8s.plan.Planner;
import io.gpulabels.label.Label;
import io.gpulabels.providers.rules.RuleSource;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps every Node of a cluster labelled from its own object, on threads of its own, until it is
 * closed.
 *
 * <p>What it writes ranks as predicted, so an agent's measurements and the labels set at boot
 * stand. A Node takes one patch, and none when nothing differs. One that has just joined goes
 * before any backlog, and one that cannot be written is retried with a growing pause. An audit's
 * finding that lasts five minutes becomes an Event and a metric. Closing removes nothing.
 *
 * <p>It needs get, list, watch and patch on nodes, list on resourceslices, create, get and patch on
 * events in the namespace {@code default}, and create, get, update and patch on its Lease. It logs
 * through SLF4J.
 */
public final class FleetController implements AutoCloseable {
  /** The owner unless another is set. It must differ from the agents'. */
  public static final String DEFAULT_OWNER = "gpu-labels-fleet";

  private static final int MAX_CONCURRENCY = 64;

  private final Ticker ticker = new Ticker();
  private final @Nullable StatusServer server;
  private final Supervisor supervisor;

  private FleetController(Builder builder) {

    supervisor =
        new Supervisor(
            builder.client,
            builder.planner,
            new RuledLabels(builder.labels, builder.rules),
            builder.concurrency,
            new Leadership(builder.client, builder.lease, ticker::wake));
    server =
        builder.address == null
            ? null
            : new StatusServer(builder.address, supervisor, ticker::isAlive);
    ticker.start("gpu-labels-fleet", supervisor);
  }

  /**
   * Starts to set up a controller.
   *
   * @param client stays the caller's to close, after the controller
   * @param labels the platform providers and labelers to use
   * @throws IllegalStateException if there is no platform provider
   */
  public static Builder builder(KubernetesClient client, GpuLabels labels) {
    return new Builder(client, labels);
  }

  /** Returns whether this controller is the one that writes, and has nothing left to write. */
  public boolean isIdleLeader() {
    return supervisor.isIdleLeader();
  }

  /** Returns where health and metrics are served, if they are. */
  public Optional<InetSocketAddress> statusAddress() {
    return Optional.ofNullable(server).map(StatusServer::address);
  }

  /** Blocks until the controller has stopped. */
  public void await() throws InterruptedException {
    ticker.await();
  }

  /**
   * Stops the controller, waits for its threads and gives up its Lease. Nodes keep their labels.
   */
  @Override
  public synchronized void close() {
    ticker.close();
    supervisor.close();
    if (server != null) {
      server.close();
    }
  }

  /** Sets up a {@link FleetController}. Not thread-safe. */
  public static final class Builder {
    private final KubernetesClient client;
    private final GpuLabels labels;
    private Planner planner = Planner.forOwner(DEFAULT_OWNER);
    private int concurrency = 8;
    private @Nullable RuleSource rules;
    private Leadership.@Nullable Lease lease;
    private @Nullable InetSocketAddress address;

    private Builder(KubernetesClient client, GpuLabels labels) {
      this.client = requireNonNull(client, "client");
      this.labels = labels;
      requireNonNull(labels.catalog());
    }

    /** Sets the owner and what it may overwrite; {@link #DEFAULT_OWNER} unless set. */
    public Builder planner(Planner planner) {
      this.planner = requireNonNull(planner, "planner");
      return this;
    }

    /** Follows rules that may change, in place of any among the labelers. */
    public Builder rules(RuleSource rules) {
      this.rules = requireNonNull(rules, "rules");
      return this;
    }

    /** Sets how many Nodes are written at once, from 1 to 64; 8 unless set. */
    public Builder concurrency(int nodes) {
      if (nodes < 1 || nodes > MAX_CONCURRENCY) {
        throw new IllegalArgumentException(
            "The concurrency must be from 1 to " + MAX_CONCURRENCY + ": " + nodes);
      }
      concurrency = nodes;
      return this;
    }

    /**
     * Works only while it holds this Lease. Leave it out if your operator elects a leader itself.
     */
    public Builder leaderElection(String namespace, String leaseName) {
      if (!Label.isLegalKey(namespace + "." + leaseName + "/x")) {
        throw new IllegalArgumentException(
            "Not the namespace and name of a Lease: " + namespace + "/" + leaseName);
      }
      lease = new Leadership.Lease(namespace, leaseName);
      return this;
    }

    /** Serves {@code /healthz}, {@code /readyz} and {@code /metrics} here. Off unless set. */
    public Builder statusAddress(InetSocketAddress address) {
      this.address = requireNonNull(address, "address");
      return this;
    }

    /**
     * Starts the controller, without waiting for the API server.
     *
     * @throws BadInputException if the status address cannot be listened on
     */
    public FleetController start() {
      return new FleetController(this);
    }
  }
}
