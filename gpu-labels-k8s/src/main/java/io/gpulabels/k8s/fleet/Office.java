package io.gpulabels.k8s.fleet;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.gpulabels.GpuLabels;
import io.gpulabels.feature.Diagnostic;
import io.gpulabels.k8s.ApplyResult;
import io.gpulabels.k8s.NodeLabeler;
import io.gpulabels.k8s.Nodes;
import io.gpulabels.k8s.Slices;
import io.gpulabels.k8s.internal.FindingReporter;
import io.gpulabels.k8s.internal.MetricsText;
import io.gpulabels.k8s.internal.News;
import io.gpulabels.k8s.internal.NodeEvents;
import io.gpulabels.k8s.internal.TrimmedNodes;
import io.gpulabels.k8s.internal.Watch;
import io.gpulabels.k8s.plan.Planner;
import io.gpulabels.label.Labeling;
import io.gpulabels.node.NodeView;
import java.time.InstantSource;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One term as the leader: a cache of the Nodes, and the workers that label them. */
final class Office implements AutoCloseable {
  private static final long PAGE = 250;
  private static final int MAX_TOLD = 1000;
  private static final Logger LOG = LoggerFactory.getLogger(FleetController.class);

  private final NodeLabeler labeler;
  private final FindingReporter findings;
  private final Consumer<ApplyResult.Status> counter;
  private final WorkQueue queue;
  private final Watch<Node> watch;
  private final News news = new News();
  private final Map<String, Trouble> troubles = new ConcurrentHashMap<>();
  // What labelers say is mostly the same of every Node.
  private final Set<Diagnostic> told = ConcurrentHashMap.newKeySet();
  private volatile GpuLabels labels;

  Office(
      KubernetesClient client,
      Planner planner,
      GpuLabels labels,
      int concurrency,
      Consumer<ApplyResult.Status> counter,
      InstantSource clock) {
    this.labels = labels;
    this.counter = counter;
    labeler = new NodeLabeler(client, planner);
    findings =
        new FindingReporter(
            new NodeEvents(client, planner.owner()), () -> Slices.in(client), clock);
    queue = new WorkQueue();
    SharedIndexInformer<Node> informer =
        client.nodes().withLimit(PAGE).runnableInformer(0).itemStore(new TrimmedNodes());
    // The latest to be added goes first, so a Node that joins does not wait for the first list's.
    watch =
        new Watch<>(
            informer, "Nodes", (node, added) -> queue.add(node.getMetadata().getName(), added));
    queue.start(concurrency, this::reconcile);
  }

  void tick(GpuLabels now) {
    news.problems(watch.problem().stream().toList());
    if (!now.equals(labels)) {
      labels = now;
      told.clear();
      watch.store().listKeys().forEach(name -> queue.add(name, false));
    }
    troubles.forEach(
        (name, trouble) -> {
          if (trouble.isDue()) {
            queue.add(name, false);
          }
        });
    findings.tick();
  }

  boolean hasListed() {
    return watch.hasSynced();
  }

  boolean isIdle() {
    return hasListed()
        && queue.size() == 0
        && troubles.size() == watch.store().listKeys().size()
        && troubles.values().stream().noneMatch(Trouble::isFailing);
  }

  MetricsText addTo(MetricsText metrics) {
    return findings.addTo(
        metrics
            .add("nodes", "Nodes in the cluster.", watch.store().listKeys().size())
            .add("queued_nodes", "Nodes that wait to be compared.", queue.size())
            .add(
                "failing_nodes",
                "Nodes that could not be written.",
                troubles.values().stream().filter(Trouble::isFailing).count()));
  }

  private void reconcile(String name) {
    Node node = watch.store().getByKey(name);
    if (node == null) {
      troubles.remove(name);
      findings.deleted(name);
      return;
    }
    Trouble trouble = troubles.computeIfAbsent(name, Trouble::new);
    if (trouble.isWaiting()) {
      return;
    }
    try {
      NodeView view = Nodes.view(node);
      findings.seen(labels, view);
      Labeling labeling = labels.labelNode(view);
      for (Diagnostic diagnostic : labeling.diagnostics()) {
        if (told.size() < MAX_TOLD && told.add(diagnostic)) {
          LOG.warn("first on Node {}: {}", name, diagnostic);
        }
      }
      ApplyResult result = labeler.leaving(trouble.contested()::contains).apply(node, labeling);
      counter.accept(result.status());
      trouble.after(result);
      if (!result.changes().isEmpty()) {
        LOG.info("Node {}: {}", name, result.changes());
      }
    } catch (RuntimeException e) {
      trouble.failed(e.toString());
    }
  }

  @Override
  public void close() {
    watch.close();
    queue.close();
  }
}
