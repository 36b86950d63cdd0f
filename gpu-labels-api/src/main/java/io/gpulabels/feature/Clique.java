package io.gpulabels.feature;

import static java.util.Objects.requireNonNull;

import java.util.UUID;

/**
 * The NVLink partition that a GPU has joined. GPUs of one clique reach each other across nodes.
 *
 * @param cluster the NVLink domain
 * @param id the partition within it, an unsigned 32-bit number
 */
public record Clique(UUID cluster, long id) {
  /** Refuses an id out of range. */
  public Clique {
    requireNonNull(cluster, "cluster");
    if (id >>> Integer.SIZE != 0) {
      throw new IllegalArgumentException("Not a clique id: " + id);
    }
  }

  @Override
  public String toString() {
    return cluster + "." + id;
  }
}
