package io.gpulabels.k8s.stack;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.gpulabels.k8s.Nodes;
import io.gpulabels.k8s.internal.TrimmedNodes;
import io.gpulabels.node.NodeSource;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * Starts a pass when a Node, a DaemonSet or the ClusterPolicy changes. The SDK's own informer
 * sources will not do: they must sync before anything runs, and the ClusterPolicy's CRD comes with
 * the chart.
 */
final class Watches extends SimpleInboundEventSource<Gpu> {
  private static final long PAGE = 500;

  private final KubernetesClient client;
  private final SharedIndexInformer<Node> nodes;
  private final SharedIndexInformer<?> daemonSets;
  private final SharedIndexInformer<?> policies;

  Watches(KubernetesClient client) {
    this.client = client;
    nodes = client.nodes().withLimit(PAGE).runnableInformer(0).itemStore(new TrimmedNodes());
    daemonSets = client.apps().daemonSets().inNamespace(Release.NAMESPACE).runnableInformer(0);
    policies = client.genericKubernetesResources(Observer.POLICIES).runnableInformer(0);
  }

  /**
   * Returns the Nodes: from the cache while it is being kept up to date, and else from the server.
   */
  NodeSource nodes() {
    return nodes.hasSynced() && nodes.isWatching()
        ? action -> nodes.getStore().list().forEach(node -> action.accept(Nodes.view(node)))
        : Nodes.in(client);
  }

  @Override
  public synchronized void start() {
    super.start();
    follow(nodes, (before, now) -> !Nodes.view(before).equals(Nodes.view(now)));
    follow(daemonSets, (before, now) -> true);
  }

  /** Starts to watch the ClusterPolicy, now that its CRD exists. */
  synchronized void followPolicy() {
    if (isRunning() && !policies.isRunning()) {
      follow(policies, (before, now) -> true);
    }
  }

  @Override
  public synchronized void stop() {
    super.stop();
    List.of(nodes, daemonSets, policies).forEach(SharedIndexInformer::stop);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It retries for ever, and passes report failures.
  private <T> void follow(SharedIndexInformer<T> informer, BiPredicate<T, T> matters) {
    informer.addEventHandler(
        new ResourceEventHandler<T>() {
          @Override
          public void onAdd(T added) {
            wake();
          }

          @Override
          public void onUpdate(T before, T now) {
            if (matters.test(before, now)) {
              wake();
            }
          }

          @Override
          public void onDelete(T deleted, boolean finalStateUnknown) {
            wake();
          }
        });
    informer.exceptionHandler((started, e) -> true).start();
  }

  private void wake() {
    propagateEvent(new ResourceID(Gpu.NAME));
  }
}
