package io.gpulabels.k8s.plan;

import io.gpulabels.feature.Origin;
import java.util.Locale;

/** How good a value's source is, the worst first. */
enum Rank {
  PREDICTED,
  BOOT,
  MEASURED;

  static Rank of(Origin origin) {
    return origin == Origin.HOST ? MEASURED : PREDICTED;
  }

  boolean beats(Rank other) {
    return compareTo(other) > 0;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
