package io.gpulabels.spi;

import java.util.ServiceLoader;

/**
 * What probes, labelers and platform providers have in common. An implementation is thread-safe,
 * and its constructor does no I/O. To be found by {@link ServiceLoader} it is public, with a public
 * constructor that takes nothing.
 */
public interface Plugin {
  /**
   * Returns the name used in reports, unique among plugins of its kind and a legal label value.
   * Keep it the same across releases: it records who gave a label.
   */
  String name();

  /** Returns the precedence: where plugins disagree the higher wins, and then the first by name. */
  default int priority() {
    return 0;
  }
}
