package io.gpulabels.k8s.internal;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An informer's store that drops the bulk of each Node, which no view of it reads. */
public final class TrimmedNodes extends BasicItemStore<Node> {
  /** Makes an empty store. */
  public TrimmedNodes() {
    super(Cache::metaNamespaceKeyFunc);
  }

  @Override
  public Node put(String key, Node node) {
    node.getMetadata().setManagedFields(List.of());
    // A fleet's Nodes have nearly the same labels, so they can share the strings.
    Map<String, String> labels = new HashMap<>();
    node.getMetadata()
        .getLabels()
        .forEach((name, value) -> labels.put(name.intern(), value.intern()));
    node.getMetadata().setLabels(labels);
    NodeStatus all = node.getStatus();
    if (all != null) {
      NodeStatus kept = new NodeStatus();
      kept.setCapacity(all.getCapacity());
      kept.setAllocatable(all.getAllocatable());
      kept.setNodeInfo(all.getNodeInfo());
      kept.setConditions(
          all.getConditions().stream()
              .filter(condition -> "Ready".equals(condition.getType()))
              .toList());
      node.setStatus(kept);
    }
    return super.put(key, node);
  }
}
