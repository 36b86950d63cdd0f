package io.gpulabels.k8s.stack;

import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.gpulabels.providers.internal.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The release's namespace. One that someone else made is used, but neither changed nor deleted. */
final class OperatorNamespace {
  private final KubernetesClient client;
  private final @Nullable Namespace found;

  /** Reads the namespace. */
  OperatorNamespace(KubernetesClient client) {
    this.client = client;
    found = client.namespaces().withName(Release.NAMESPACE).get();
  }

  boolean isTerminating() {
    return found != null && found.isMarkedForDeletion();
  }

  void createIfAbsent() {
    if (found == null) {
      NamespaceBuilder namespace =
          new NamespaceBuilder()
              .withNewMetadata()
              .withName(Release.NAMESPACE)
              .addToLabels(Map.ofEntries(Release.OURS))
              // The operands load kernel modules.
              .addToLabels("pod-security.kubernetes.io/enforce", "privileged")
              .endMetadata();
      client.resource(namespace.build()).create();
    }
  }

  void adopt() {
    if (found != null && !Release.isMarked(found)) {
      var patch = Map.of("metadata", Map.of("labels", Map.ofEntries(Release.OURS)));
      client.resource(found).patch(PatchContext.of(PatchType.JSON_MERGE), Json.writeCompact(patch));
    }
  }

  /** Starts the deletion, and does not wait: driver Pods can take a quarter of an hour to stop. */
  void deleteIfOurs(boolean adopting) {
    if (found != null && !isTerminating() && (adopting || Release.isMarked(found))) {
      client.resource(found).delete();
    }
  }
}
