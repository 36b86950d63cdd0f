package io.gpulabels.k8s.internal;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.gpulabels.providers.config.ConfigSource;
import java.util.List;
import java.util.Optional;

/** Follows one Node, through any outage of the API server. It needs list and watch on nodes. */
public final class NodeWatch implements AutoCloseable {
  private final String name;
  private final SharedIndexInformer<Node> informer;
  private volatile String problem = "";

  /** Starts to watch, without waiting for the server. */
  @SuppressWarnings("FutureReturnValueIgnored") // The handler hears of each failure, and retries.
  public NodeWatch(KubernetesClient client, String name, Runnable changed) {
    this.name = name;
    informer = client.nodes().withName(name).runnableInformer(0);
    informer.addEventHandler(
        new ResourceEventHandler<>() {
          @Override
          public void onAdd(Node node) {
            changed.run();
          }

          @Override
          public void onUpdate(Node before, Node node) {
            changed.run();
          }

          @Override
          public void onDelete(Node node, boolean finalStateUnknown) {
            changed.run();
          }
        });
    informer.exceptionHandler(
        (started, e) -> {
          problem = "cannot list and watch Node " + name + ": " + ApiErrors.reason(e);
          return true;
        });
    informer.start();
  }

  /** Returns the Node's name. */
  public String name() {
    return name;
  }

  /** Returns the Node as last seen, if it has been. */
  public Optional<Node> node() {
    return informer.getStore().list().stream().findAny();
  }

  /** Returns why there is no {@link #node}, or nothing while the first answer is awaited. */
  public List<String> whyMissing() {
    if (informer.hasSynced()) {
      return List.of("there is no Node " + name + "; waiting for it");
    }
    return problem.isEmpty() ? List.of() : List.of(problem);
  }

  /** Returns the device plugin config that a Node names. */
  public static Optional<String> chosenConfig(Node node) {
    return Optional.ofNullable(node.getMetadata().getLabels())
        .map(labels -> labels.get(ConfigSource.LABEL));
  }

  @Override
  public void close() {
    informer.stop();
  }
}
