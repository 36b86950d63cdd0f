package io.gpulabels.k8s.stack;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.gpulabels.providers.internal.Json;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The state of the release, read from the labels of the Secrets in which Helm keeps its revisions.
 * So a pass that changes nothing runs no Helm.
 */
final class Release {
  static final String NAME = "gpu-operator";
  static final String NAMESPACE = "gpu-operator";

  /** Marks a release or namespace as made, or adopted, by this controller. */
  static final Map.Entry<String, String> OURS = Map.entry("gpulabels.io/managed-by", "stack");

  /**
   * Holds {@code REVISION.DIGEST}. Helm copies labels to later revisions, so the number shows
   * whether a revision is one that we made, or someone's upgrade or rollback of it.
   */
  private static final String APPLIED = "gpulabels.io/applied";

  private final KubernetesClient client;
  private final List<Secret> newestFirst;
  private final boolean hasNeighbours;

  private Release(KubernetesClient client, List<Secret> all) {
    this.client = client;
    newestFirst =
        all.stream()
            .filter(secret -> label(secret, "name").equals(NAME))
            .sorted(Comparator.comparingInt(Release::number).reversed())
            .toList();
    hasNeighbours = all.size() > newestFirst.size();
  }

  static Release read(KubernetesClient client) {
    return new Release(
        client,
        client.secrets().inNamespace(NAMESPACE).withLabel("owner", "helm").list().getItems());
  }

  static boolean isMarked(HasMetadata resource) {
    return label(resource, OURS.getKey()).equals(OURS.getValue());
  }

  boolean exists() {
    return !newestFirst.isEmpty();
  }

  /** Returns whether its namespace holds other releases. */
  boolean hasNeighbours() {
    return hasNeighbours;
  }

  /** Returns whether it exists, and we neither made nor adopted it. */
  boolean isForeign() {
    return latest().filter(secret -> !isMarked(secret)).isPresent();
  }

  /** Returns Helm's word for the latest revision, or empty text. */
  String status() {
    return latest("status");
  }

  boolean isPending() {
    return status().startsWith("pending");
  }

  boolean isDeployed(String digest) {
    return status().equals("deployed") && latest(APPLIED).equals(revision() + "." + digest);
  }

  /** Returns whether someone else's Helm may be at work on it now. */
  boolean isBusy(Instant now) {
    return isPending()
        && !latest(APPLIED).startsWith(revision() + ".")
        && Instant.parse(newestFirst.get(0).getMetadata().getCreationTimestamp())
            .plus(Helm.TIMEOUT)
            .isAfter(now);
  }

  /** Returns the labels for the next revision. */
  Map<String, String> labelsFor(String digest) {
    return Map.ofEntries(OURS, Map.entry(APPLIED, (revision() + 1) + "." + digest));
  }

  /**
   * Forgets the pending revision, which Helm would never get past, so that the next run applies
   * everything again. A rollback or an uninstall would instead restart drivers that may be in use.
   */
  void dropPending() {
    // It may have been applied in part, so the one before no longer shows what is in the cluster.
    String unmark =
        Json.writeCompact(
            Json.object("metadata", Json.object("labels", Json.object(APPLIED, null))));
    newestFirst.stream()
        .skip(1)
        .findFirst()
        .ifPresent(
            before -> client.resource(before).patch(PatchContext.of(PatchType.JSON_MERGE), unmark));
    client.resource(newestFirst.get(0)).delete();
  }

  private Optional<Secret> latest() {
    return newestFirst.stream().findFirst();
  }

  private String latest(String label) {
    return latest().map(secret -> label(secret, label)).orElse("");
  }

  private int revision() {
    return latest().map(Release::number).orElse(0);
  }

  private static int number(Secret secret) {
    String number = label(secret, "version");
    return number.matches("\\d{1,9}") ? Integer.parseInt(number) : 0;
  }

  private static String label(HasMetadata resource, String key) {
    return resource.getMetadata().getLabels().getOrDefault(key, "");
  }
}
