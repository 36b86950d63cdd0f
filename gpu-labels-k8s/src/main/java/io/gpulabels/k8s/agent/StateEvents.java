package io.gpulabels.k8s.agent;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.gpulabels.feature.Diagnostic;
import io.gpulabels.k8s.plan.Change;
import io.gpulabels.label.Key;
import io.gpulabels.label.Labeling;
import io.gpulabels.providers.labelers.LabelKeys;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.stream.Collectors;

/** Records an Event when a Node's GPU state changes. */
final class StateEvents {
  private static final int MAX_MESSAGE = 1024;

  private StateEvents() {}

  /** Going by what was written to the Node, a restart of the agent repeats no Event. */
  static boolean isStateChange(Change change) {
    return change.key().equals(Key.label(LabelKeys.STATE)) && !change.restores();
  }

  static void record(
      KubernetesClient client, String owner, Node node, Change state, Labeling labeling) {
    String name = node.getMetadata().getName();
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    String message =
        state.to().map(to -> "GPU state is " + to).orElse("No GPU is left")
            + state.from().map(from -> " (was " + from + ")").orElse("")
            + labeling.diagnostics().stream()
                .filter(Diagnostic::isFault)
                .map(fault -> "; " + fault.message())
                .collect(Collectors.joining());
    Event event =
        new EventBuilder()
            .withNewMetadata()
            .withGenerateName(name + "-")
            .withNamespace("default")
            .endMetadata()
            .withNewInvolvedObject()
            .withApiVersion("v1")
            .withKind("Node")
            .withName(name)
            .withUid(node.getMetadata().getUid())
            .endInvolvedObject()
            .withNewSource()
            .withComponent(owner)
            .withHost(name)
            .endSource()
            .withType(state.to().orElse("degraded").equals("degraded") ? "Warning" : "Normal")
            .withReason("GpuStateChanged")
            .withMessage(message.substring(0, Math.min(message.length(), MAX_MESSAGE)))
            .withFirstTimestamp(now)
            .withLastTimestamp(now)
            .withCount(1)
            .build();
    client.v1().events().inNamespace("default").resource(event).create();
  }
}
