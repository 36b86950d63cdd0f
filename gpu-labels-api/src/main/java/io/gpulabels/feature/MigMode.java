package io.gpulabels.feature;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The MIG mode of a GPU that supports MIG.
 *
 * @param enabled whether MIG is on now
 * @param enabledAfterReset whether it will be on after the GPU's next reset
 */
public record MigMode(boolean enabled, boolean enabledAfterReset) {
  // Written out, because linking a record's own takes a cold run some milliseconds.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MigMode that
        && enabled == that.enabled
        && enabledAfterReset == that.enabledAfterReset;
  }

  @Override
  public int hashCode() {
    return Objects.hash(enabled, enabledAfterReset);
  }
}
