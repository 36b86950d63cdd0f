package io.gpulabels.label;

import static java.util.Objects.requireNonNull;

import io.gpulabels.feature.Diagnostic;

/**
 * Keys that a labeler could neither give nor rule out. What it wrote under them before should stay.
 *
 * @param producer the labeler's name
 * @param keys one label or taint key, or a prefix followed by {@code *}
 * @param reason one line that is safe to print
 */
public record Undetermined(String producer, String keys, String reason) {
  /** Refuses a pattern that is neither a key nor a prefix. */
  public Undetermined {
    requireNonNull(producer, "producer");
    int star = keys.indexOf('*');
    if (star < 0 ? !Label.isLegalKey(keys) : star != keys.length() - 1) {
      throw new IllegalArgumentException("Neither a key nor a prefix and *: \"" + keys + "\"");
    }
    reason = Diagnostic.printable(reason);
  }

  /** Returns whether {@code key} is among these keys. */
  public boolean covers(String key) {
    return keys.endsWith("*") ? key.regionMatches(0, keys, 0, keys.length() - 1) : keys.equals(key);
  }
}
