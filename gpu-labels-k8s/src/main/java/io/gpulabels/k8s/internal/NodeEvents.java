package io.gpulabels.k8s.internal;

import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Records Events about Nodes. They live in the namespace {@code default}. */
public final class NodeEvents {
  private static final String NAMESPACE = "default";
  private static final int MAX_MESSAGE = 1024;

  /** What an Event says. A message that is too long is cut. */
  public record Notice(boolean warning, String reason, String message) {
    public Notice {
      message = message.substring(0, Math.min(message.length(), MAX_MESSAGE));
    }
  }

  private final KubernetesClient client;
  private final String component;

  /** Makes a recorder whose Events name {@code component} as their source. */
  public NodeEvents(KubernetesClient client, String component) {
    this.client = client;
    this.component = component;
  }

  /**
   * Creates an Event.
   *
   * @throws KubernetesClientException if the server does not take it
   */
  public void create(String node, String uid, Notice notice) {
    client
        .v1()
        .events()
        .inNamespace(NAMESPACE)
        .resource(
            event(node, uid, notice)
                .editMetadata()
                .withGenerateName(node + "-")
                .endMetadata()
                .build())
        .create();
  }

  private EventBuilder event(String node, String uid, Notice notice) {
    String now = now();
    return new EventBuilder()
        .withNewMetadata()
        .withNamespace(NAMESPACE)
        .endMetadata()
        .withNewInvolvedObject()
        .withApiVersion("v1")
        .withKind("Node")
        .withName(node)
        .withUid(uid)
        .endInvolvedObject()
        .withNewSource()
        .withComponent(component)
        .withHost(node)
        .endSource()
        .withType(notice.warning() ? "Warning" : "Normal")
        .withReason(notice.reason())
        .withMessage(notice.message())
        .withFirstTimestamp(now)
        .withLastTimestamp(now)
        .withCount(1);
  }

  private static String now() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
