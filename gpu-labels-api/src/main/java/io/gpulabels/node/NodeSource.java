package io.gpulabels.node;

import java.io.IOException;
import java.util.function.Consumer;

/** Nodes from a file or a cluster, one at a time, so that any number fit in memory. */
@FunctionalInterface
public interface NodeSource {
  /**
   * Reads the Nodes, and gives each to {@code action}.
   *
   * @throws IOException if the cluster cannot be asked. Malformed input is an {@link
   *     IllegalArgumentException}, which may come after some Nodes have been given.
   */
  void forEach(Consumer<NodeView> action) throws IOException;
}
