package io.gpulabels.spi;

import io.gpulabels.feature.Features;
import io.gpulabels.feature.Host;
import io.gpulabels.label.LabelerOutput;

/** Turns features into labels and taints. */
public interface Labeler extends Plugin {
  /**
   * Labels one machine. This is a pure function: it does no I/O, and equal arguments give equal
   * results. If it throws, all of its keys are undetermined and the pass goes on.
   *
   * @return an output started with {@code LabelerOutput.builder(name())}
   */
  LabelerOutput label(Features features, Options options);

  /**
   * Returns whether this labeler reads a feature that probes fetch only on demand, such as {@link
   * Host#DMI_FEATURE} or a named feature. The default asks for all; narrow it to make a pass
   * cheaper.
   */
  default boolean reads(String feature) {
    return true;
  }
}
