package io.gpulabels.feature;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A CUDA compute capability such as {@code 8.9}. Orders numerically, so 10.0 follows 9.0.
 *
 * @param major 1 or more
 * @param minor 0 or more
 */
public record ComputeCapability(int major, int minor) implements Comparable<ComputeCapability> {
  /** Refuses numbers that no GPU has. */
  public ComputeCapability {
    if (major < 1 || minor < 0) {
      throw new IllegalArgumentException("Not a compute capability: " + major + "." + minor);
    }
  }

  @Override
  public int compareTo(ComputeCapability other) {
    int byMajor = Integer.compare(major, other.major);
    return byMajor != 0 ? byMajor : Integer.compare(minor, other.minor);
  }

  @Override
  public String toString() {
    return major + "." + minor;
  }

  // Written out, because linking a record's own takes a cold run some milliseconds.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ComputeCapability that && major == that.major && minor == that.minor;
  }

  @Override
  public int hashCode() {
    return Objects.hash(major, minor);
  }
}
