package io.gpulabels.k8s.internal;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.gpulabels.providers.config.ConfigSource;
import java.util.List;
import java.util.Optional;

/** Follows one Node. It needs list and watch on nodes. */
public final class NodeWatch implements AutoCloseable {
  private final String name;
  private final Watch<Node> watch;

  /** Starts to watch, without waiting for the server. */
  public NodeWatch(KubernetesClient client, String name, Runnable changed) {
    this.name = name;
    watch =
        new Watch<>(
            client.nodes().withName(name).runnableInformer(0),
            "Node " + name,
            (node, added) -> changed.run());
  }

  /** Returns the Node's name. */
  public String name() {
    return name;
  }

  /** Returns the Node as last seen, if it has been. */
  public Optional<Node> node() {
    return watch.store().list().stream().findAny();
  }

  /** Returns why there is no {@link #node}, or nothing while the first answer is awaited. */
  public List<String> whyMissing() {
    return watch.hasSynced()
        ? List.of("there is no Node " + name + "; waiting for it")
        : watch.problem().stream().toList();
  }

  /** Returns the device plugin config that a Node names. */
  public static Optional<String> chosenConfig(Node node) {
    return Optional.ofNullable(node.getMetadata().getLabels())
        .map(labels -> labels.get(ConfigSource.LABEL));
  }

  @Override
  public void close() {
    watch.close();
  }
}
