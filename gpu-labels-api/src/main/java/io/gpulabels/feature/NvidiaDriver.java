package io.gpulabels.feature;

import static java.util.Objects.requireNonNull;

/**
 * A running NVIDIA driver that has listed its GPUs.
 *
 * @param version such as {@code 580.95.05}
 * @param cudaVersion the newest CUDA that it supports, such as {@code 13.0}
 */
public record NvidiaDriver(Fact<String> version, Fact<String> cudaVersion) {
  /** Refuses null. */
  public NvidiaDriver {
    requireNonNull(version, "version");
    requireNonNull(cudaVersion, "cudaVersion");
  }

  NvidiaDriver or(NvidiaDriver other) {
    return new NvidiaDriver(version.or(other.version), cudaVersion.or(other.cudaVersion));
  }
}
