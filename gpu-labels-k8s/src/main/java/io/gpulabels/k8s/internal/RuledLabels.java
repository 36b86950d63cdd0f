package io.gpulabels.k8s.internal;

import io.gpulabels.GpuLabels;
import io.gpulabels.providers.rules.RuleSet;
import io.gpulabels.providers.rules.RuleSource;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plugins with rules that may change. It gives the same object until they do. Not thread-safe. */
public final class RuledLabels implements Supplier<GpuLabels> {
  private final @Nullable RuleSource source;
  private @Nullable RuleSet rules;
  private GpuLabels labels;

  /** Without a source, the plugins stay as they are. */
  public RuledLabels(GpuLabels labels, @Nullable RuleSource source) {
    this.labels = labels;
    this.source = source;
  }

  @Override
  public GpuLabels get() {
    RuleSet now = source == null ? null : source.current();
    if (now != null && !now.equals(rules)) {
      rules = now;
      labels = labels.withLabeler(now);
    }
    return labels;
  }
}
