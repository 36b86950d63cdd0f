package io.gpulabels.label;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * A taint that Kubernetes accepts. A Node holds at most one for each key and effect.
 *
 * @param key as for a {@link Label}
 * @param value as for a {@link Label}; may be empty
 * @param effect what happens to a Pod that does not tolerate it
 */
public record Taint(String key, String value, Effect effect) {
  /** What a taint does to a Pod that does not tolerate it. */
  public enum Effect {
    /** The Pod is not scheduled here. */
    NO_SCHEDULE("NoSchedule"),
    /** The Pod is scheduled here only if it fits nowhere else. */
    PREFER_NO_SCHEDULE("PreferNoSchedule"),
    /** The Pod is not scheduled here, and is evicted if it runs here. */
    NO_EXECUTE("NoExecute");

    private final String spelling;

    Effect(String spelling) {
      this.spelling = spelling;
    }

    /** Returns the effect that Kubernetes spells exactly so. */
    public static Optional<Effect> parse(String spelling) {
      return Stream.of(values()).filter(effect -> effect.spelling.equals(spelling)).findAny();
    }

    /** Returns Kubernetes' spelling, such as {@code NoSchedule}. */
    @Override
    public String toString() {
      return spelling;
    }
  }

  /** Refuses a key or value that Kubernetes would. */
  public Taint {
    Label.requireLegal("taint", key, value);
    requireNonNull(effect, "effect");
  }

  /** Returns the form that {@code kubectl taint} takes: {@code key=value:Effect}. */
  @Override
  public String toString() {
    return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
  }
}
