package io.gpulabels.k8s.agent;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.gpulabels.feature.Diagnostic;
import io.gpulabels.k8s.ApplyResult;
import io.gpulabels.k8s.NodeLabeler;
import io.gpulabels.k8s.Nodes;
import io.gpulabels.k8s.Slices;
import io.gpulabels.k8s.internal.ApiErrors;
import io.gpulabels.k8s.internal.Backoff;
import io.gpulabels.k8s.internal.Fights;
import io.gpulabels.k8s.internal.FindingReporter;
import io.gpulabels.k8s.internal.HostWatch;
import io.gpulabels.k8s.internal.News;
import io.gpulabels.k8s.internal.NodeEvents;
import io.gpulabels.k8s.internal.NodeWatch;
import io.gpulabels.k8s.internal.Ticker;
import io.gpulabels.k8s.plan.Change;
import io.gpulabels.k8s.plan.Conflict;
import io.gpulabels.k8s.plan.Planner;
import io.gpulabels.label.Key;
import io.gpulabels.label.Labeling;
import io.gpulabels.node.NodeView;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The agent's step: compare the host with its Node, if either has moved. Runs on one thread. */
final class Reconciler implements Ticker.Step {
  private static final Logger LOG = LoggerFactory.getLogger(NodeAgent.class);

  private final NodeEvents events;
  private final FindingReporter findings;
  private final NodeLabeler labeler;
  private final NodeWatch nodes;
  private final HostWatch host;
  private final Metrics metrics;
  private final Fights fights = new Fights();
  private final Backoff retry = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30));
  private final News news = new News();
  private HostWatch.@Nullable Reading lastReading;
  private List<Object> lastInputs = List.of();
  private boolean inSync;

  Reconciler(
      KubernetesClient client, Planner planner, NodeWatch nodes, HostWatch host, Metrics metrics) {
    this(client, planner, nodes, host, metrics, InstantSource.system());
  }

  Reconciler(
      KubernetesClient client,
      Planner planner,
      NodeWatch nodes,
      HostWatch host,
      Metrics metrics,
      InstantSource clock) {
    this.nodes = nodes;
    this.host = host;
    this.metrics = metrics;
    events = new NodeEvents(client, planner.owner());
    labeler = new NodeLabeler(client, planner);
    findings = new FindingReporter(events, () -> Slices.ofNode(client, nodes.name()), clock);
    metrics.include(findings::addTo);
  }

  @Override
  public void run() throws InterruptedException {
    Optional<Node> node = nodes.node();
    if (node.isEmpty()) {
      news.problems(nodes.whyMissing());
      findings.deleted(nodes.name());
      inSync = false;
    } else {
      Optional<HostWatch.Reading> reading = host.poll(NodeWatch.chosenConfig(node.get()), false);
      if (reading.isPresent()) {
        reconcileIfMoved(node.get(), reading.get());
      }
    }
    metrics.stepped(inSync);
    findings.tick();
  }

  @SuppressWarnings("ReferenceEquality") // A new probe is a new object, even with equal facts.
  private void reconcileIfMoved(Node node, HostWatch.Reading reading) {
    boolean probed = reading != lastReading;
    if (probed) {
      metrics.probed(reading.features());
      lastReading = reading;
    }
    Set<Key> paused = fights.paused();
    List<Object> inputs = List.of(node.getMetadata().getResourceVersion(), paused);
    // While the server fails, what has moved waits for the retry.
    if (retry.isDue() || (!retry.isWaiting() && (probed || !inputs.equals(lastInputs)))) {
      lastInputs = inputs;
      reconcile(node, reading, paused);
    }
  }

  private void reconcile(Node node, HostWatch.Reading reading, Set<Key> paused) {
    NodeView view = Nodes.view(node);
    findings.seen(reading.labels(), view, reading.features());
    Labeling labeling = reading.labels().withOption(view).label(reading.features());
    ApplyResult result = labeler.leaving(paused::contains).apply(node, labeling);
    metrics.applied(labeling, result, paused.size());
    inSync = result.succeeded();

    List<Object> problems = new ArrayList<>(labeling.diagnostics());
    problems.addAll(Conflict.describe(result.conflicts()));
    if (result.succeeded()) {
      retry.succeed();
    } else {
      retry.fail();
      problems.add(result.message());
    }
    news.problems(problems);
    result.changes().forEach(change -> written(node, change, labeling));
  }

  private void written(Node node, Change change, Labeling labeling) {
    LOG.info("{}", change);
    if (change.restores()) {
      fights
          .restored(change.key())
          .ifPresent(
              pause ->
                  LOG.warn(
                      "another writer keeps changing {}; leaving it alone for {} s",
                      change.key(),
                      pause.toSeconds()));
    }
    if (StateEvents.isStateChange(change)) {
      try {
        StateEvents.record(events, node, change, labeling);
      } catch (KubernetesClientException e) {
        LOG.warn("cannot record an Event: {}", Diagnostic.printable(ApiErrors.reason(e)));
      }
    }
  }
}
