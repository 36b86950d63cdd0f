package io.gpulabels.label;

import static java.util.Objects.requireNonNull;

import io.gpulabels.feature.Diagnostic;

/**
 * Keys that a labeler could neither give nor rule out. What it wrote under them before should stay.
 *
 * @param producer the labeler's name
 * @param keys one key of any kind, or a prefix followed by {@code *}
 * @param reason one line that is safe to print
 */
public record Undetermined(String producer, String keys, String reason) {
  /** Refuses a pattern that is neither a key nor a prefix. */
  public Undetermined {
    requireNonNull(producer, "producer");
    Key.requirePattern(keys);
    reason = Diagnostic.printable(reason);
  }
}
