package io.gpulabels.nvml;

import io.gpulabels.GpuLabels;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Settings for {@link NvmlProbe}, given to {@link GpuLabels.Builder#option}. Immutable. */
public final class NvmlOptions {
  private static final NvmlOptions DEFAULTS = new NvmlOptions(null, Duration.ofSeconds(10));
  private static final Duration MAX_TIMEOUT = Duration.ofDays(1);

  private final @Nullable Path library;
  private final Duration timeout;

  private NvmlOptions(@Nullable Path library, Duration timeout) {
    this.library = library;
    this.timeout = timeout;
  }

  /** Returns the defaults: search for the library, and give a cold driver 10 seconds. */
  public static NvmlOptions defaults() {
    return DEFAULTS;
  }

  /** Loads this file instead of searching. It is a path of this process, whatever the host root. */
  public NvmlOptions withLibrary(Path library) {
    return new NvmlOptions(library.toAbsolutePath(), timeout);
  }

  /**
   * Sets how long a pass may take, with any wait for another thread's pass.
   *
   * @throws IllegalArgumentException unless it is above zero and at most a day
   */
  public NvmlOptions withTimeout(Duration timeout) {
    if (timeout.compareTo(Duration.ZERO) <= 0 || timeout.compareTo(MAX_TIMEOUT) > 0) {
      throw new IllegalArgumentException(
          "The NVML timeout must be above zero and at most a day: " + timeout);
    }
    return new NvmlOptions(library, timeout);
  }

  /** Returns the file to load, or empty to search for it. */
  public Optional<Path> library() {
    return Optional.ofNullable(library);
  }

  /** Returns how long a pass may take. */
  public Duration timeout() {
    return timeout;
  }
}
