package io.gpulabels.k8s.agent;

import io.gpulabels.feature.Features;
import io.gpulabels.k8s.ApplyResult;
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

/** What the agent has done and last saw. Written by its thread, and read by any. */
final class Metrics {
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
  synchronized boolean isLive() {
    return System.nanoTime() - steppedAt < STALLED.toNanos();
  }

  synchronized boolean isInSync() {
    return inSync;
  }

  /** Returns Prometheus' text format. No value needs escaping: each is a legal label value. */
  synchronized String text() {
    StringBuilder text = new StringBuilder();
    add(text, "probes_total", "Probes of the host.", Map.of("", probes));
    add(text, "probe_faults_total", "Probes that met a fault.", Map.of("", failedProbes));
    add(
        text,
        "last_probe_timestamp_seconds",
        "When the host was last probed.",
        Map.of("", lastProbeSeconds));
    Map<String, Long> results = new TreeMap<>();
    applies.forEach(
        (status, count) ->
            results.put("{result=\"" + status.name().toLowerCase(Locale.ROOT) + "\"}", count));
    add(text, "applies_total", "Comparisons with the Node, by how they ended.", results);
    add(
        text,
        "restores_total",
        "Keys put back after another writer changed them.",
        Map.of("", restores));
    add(text, "conflicts", "Wanted keys that are not on the Node.", Map.of("", conflicts));
    add(
        text,
        "contested_keys",
        "Keys left alone because another writer keeps changing them.",
        Map.of("", contested));
    add(
        text,
        "in_sync",
        "Whether the last comparison with the Node succeeded.",
        Map.of("", inSync ? 1 : 0));
    String state = labels.getOrDefault(LabelKeys.STATE, "unknown");
    add(
        text,
        "state",
        "The GPU state; 1 for the current one.",
        Map.of("{state=\"" + state + "\"}", 1));
    return text.toString();
  }

  private static void add(
      StringBuilder text, String suffix, String help, Map<String, ? extends Number> samples) {
    String name = "gpu_labels_" + suffix;
    text.append("# HELP " + name + " " + help + "\n");
    text.append("# TYPE " + name + (suffix.endsWith("_total") ? " counter\n" : " gauge\n"));
    samples.forEach((labels, value) -> text.append(name + labels + " " + value + "\n"));
  }
}
