package io.gpulabels.node;

import io.gpulabels.feature.Unit;
import io.gpulabels.feature.Vendor;
import java.util.Map;
import java.util.Optional;

/**
 * What a Node shows of its GPUs. An empty part is one that it does not show.
 *
 * @param vendor who made them
 * @param model the canonical model
 * @param count physical GPUs, where a fraction counts as 1; never MIG devices or replicas
 * @param fraction how much of a whole GPU each is, if not all
 * @param memoryGb the nominal memory of each GPU or fraction
 * @param migDevices how many there are of each profile
 * @param replicas how many Pods may use each device, if more than one
 * @param unit what a Pod gets for one of the GPU resource
 * @param allocatable by resource
 */
public record NodeGpus(
    Vendor vendor,
    Optional<String> model,
    Optional<Integer> count,
    Optional<Double> fraction,
    Optional<Integer> memoryGb,
    Map<String, Integer> migDevices,
    Optional<Integer> replicas,
    Optional<Unit> unit,
    Map<String, Long> allocatable) {
  /** Copies the maps. */
  public NodeGpus {
    migDevices = Map.copyOf(migDevices);
    allocatable = Map.copyOf(allocatable);
  }

  /** Returns how much GPU there is: 0.25 for a quarter of one. */
  public Optional<Double> physicalCount() {
    return count.map(gpus -> gpus * fraction.orElse(1.0));
  }
}
