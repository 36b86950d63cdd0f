package io.gpulabels.node;

import io.gpulabels.label.Label;
import java.util.Map;
import java.util.Optional;

/**
 * The labels by which a Kubernetes service itself tells GPUs apart.
 *
 * @param cloud the cloud that it runs on
 * @param models the GPUs that each label stands for; none if only the instance type tells
 * @param migProfileKey the label whose value is a pool's MIG profile, if there is one
 */
public record NativeLabels(
    String cloud, Map<Label, Evidence> models, Optional<String> migProfileKey) {
  /** Copies the map. */
  public NativeLabels {
    models = Map.copyOf(models);
  }
}
