package io.gpulabels.k8s.fleet;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.gpulabels.GpuLabels;
import io.gpulabels.k8s.internal.MetricsText;
import io.gpulabels.k8s.internal.RuledLabels;
import io.gpulabels.k8s.internal.StatusServer;
import io.gpulabels.k8s.internal.Ticker;
import io.gpulabels.k8s.plan.Planner;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The controller's step: begin or end a term of office, and keep the current one going. */
final class Supervisor implements Ticker.Step, StatusServer.Status, AutoCloseable {
  private static final Duration STALLED = Duration.ofMinutes(10);

  private final KubernetesClient client;
  private final Planner planner;
  private final RuledLabels labels;
  private final int concurrency;
  private final Leadership leadership;
  private final Map<String, Long> applies = new ConcurrentHashMap<>();
  private volatile @Nullable Office office;
  private volatile long steppedAt = System.nanoTime();

  Supervisor(
      KubernetesClient client,
      Planner planner,
      RuledLabels labels,
      int concurrency,
      Leadership leadership) {
    this.client = client;
    this.planner = planner;
    this.labels = labels;
    this.concurrency = concurrency;
    this.leadership = leadership;
  }

  @Override
  public void run() {
    steppedAt = System.nanoTime();
    leadership.stand();
    GpuLabels now = labels.get();
    Office held = office;
    if (!leadership.isLeading()) {
      resign();
    } else if (held == null) {
      LoggerFactory.getLogger(FleetController.class).info("leading, as owner {}", planner.owner());
      office =
          new Office(
              client,
              planner,
              now,
              concurrency,
              status -> applies.merge(status.name().toLowerCase(Locale.ROOT), 1L, Long::sum),
              InstantSource.system());
    } else {
      held.tick(now);
    }
  }

  boolean isIdleLeader() {
    Office held = office;
    return held != null && held.isIdle();
  }

  @Override
  public boolean isLive() {
    return System.nanoTime() - steppedAt < STALLED.toNanos();
  }

  /** A standby is ready too, or a rolling update would wait for it for ever. */
  @Override
  public boolean isInSync() {
    Office held = office;
    return held == null ? leadership.isStandingBy() : held.hasListed();
  }

  @Override
  public String text() {
    Office held = office;
    MetricsText metrics =
        new MetricsText()
            .add("leader", "Whether this controller is the one that writes.", held == null ? 0 : 1)
            .add(
                "applies_total",
                "Comparisons with a Node, by how they ended.",
                "result",
                new TreeMap<>(applies));
    return (held == null ? metrics : held.addTo(metrics)).toString();
  }

  private void resign() {
    Office held = office;
    office = null;
    if (held != null) {
      held.close();
    }
  }

  @Override
  public void close() {
    resign();
    leadership.close();
  }
}
