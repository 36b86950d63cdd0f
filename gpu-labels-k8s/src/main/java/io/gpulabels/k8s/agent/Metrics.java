package io.gpulabels.k8s.agent;

import io.gpulabels.feature.Features;
import io.gpulabels.k8s.ApplyResult;
import io.gpulabels.k8s.internal.MetricsText;
import io.gpulabels.k8s.internal.StatusServer;
import io.gpulabels.k8s.plan.Change;
import io.gpulabels.k8s.plan.Conflict;
import io.gpulabels.label.Labeling;
import io.gpulabels.providers.labelers.LabelKeys;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** What the agent has done and last saw. Written by its thread, and read by any. */
final class Metrics implements StatusServer.Status {
  private static final Duration STALLED = Duration.ofMinutes(10);

  private final Map<ApplyResult.Status, Long> applies = new EnumMap<>(ApplyResult.Status.class);
  private long probes;
  private long failedProbes;
  private long lastProbeSeconds;
  private long restores;
  private long steppedAt = System.nanoTime();
  private Map<String, String> labels = Map.of();
  private long conflicts;
  private int contested;
  private boolean inSync;
  private UnaryOperator<MetricsText> more = UnaryOperator.identity();

  /** Has another part of the agent add its metrics. */
  synchronized void include(UnaryOperator<MetricsText> more) {
    this.more = more;
  }

  synchronized void stepped(boolean inSync) {
    steppedAt = System.nanoTime();
    this.inSync = inSync;
  }

  synchronized void probed(Features features) {
    probes++;
    failedProbes += features.hasFaults() ? 1 : 0;
    lastProbeSeconds = Instant.now().getEpochSecond();
  }

  synchronized void applied(Labeling labeling, ApplyResult result, int contestedKeys) {
    applies.merge(result.status(), 1L, Long::sum);
    restores += result.changes().stream().filter(Change::restores).count();
    labels = labeling.labels();
    conflicts = result.conflicts().stream().filter(Conflict::needsAttention).count();
    contested = contestedKeys;
  }

  /** A failing GPU or an absent API server is no reason to restart the agent; a stalled loop is. */
  @Override
  public synchronized boolean isLive() {
    return System.nanoTime() - steppedAt < STALLED.toNanos();
  }

  @Override
  public synchronized boolean isInSync() {
    return inSync;
  }

  @Override
  public synchronized String text() {
    Map<String, Long> results = new TreeMap<>();
    applies.forEach((status, count) -> results.put(status.name().toLowerCase(Locale.ROOT), count));
    return more.apply(new MetricsText())
        .add("probes_total", "Probes of the host.", probes)
        .add("probe_faults_total", "Probes that met a fault.", failedProbes)
        .add("last_probe_timestamp_seconds", "When the host was last probed.", lastProbeSeconds)
        .add("applies_total", "Comparisons with the Node, by how they ended.", "result", results)
        .add("restores_total", "Keys put back after another writer changed them.", restores)
        .add("conflicts", "Wanted keys that are not on the Node.", conflicts)
        .add(
            "contested_keys",
            "Keys left alone because another writer keeps changing them.",
            contested)
        .add("in_sync", "Whether the last comparison with the Node succeeded.", inSync ? 1 : 0)
        .add(
            "state",
            "The GPU state; 1 for the current one.",
            "state",
            Map.of(labels.getOrDefault(LabelKeys.STATE, "unknown"), 1))
        .toString();
  }
}
