package io.gpulabels.k8s.stack;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Brings a chart's CRDs up to date, which Helm does only on a first install. */
final class Crds {
  private static final ResourceDefinitionContext KIND =
      ResourceDefinitionContext.fromResourceType(CustomResourceDefinition.class);
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final int TRIES = 600;

  private Crds() {}

  /** Applies them untyped, so that no part of a schema is lost, and waits until they are served. */
  static void apply(KubernetesClient client, List<Object> documents)
      throws StackException, InterruptedException {
    var crds = client.genericKubernetesResources(KIND);
    List<GenericKubernetesResource> applied = new ArrayList<>();
    for (Object document : documents) {
      GenericKubernetesResource crd =
          client
              .getKubernetesSerialization()
              .convertValue(document, GenericKubernetesResource.class);
      applied.add(crds.resource(crd).fieldManager("gpu-labels").forceConflicts().serverSideApply());
    }
    for (GenericKubernetesResource crd : applied) {
      GenericKubernetesResource seen = crd;
      for (int tries = 0; !isEstablished(seen); tries++) {
        if (tries == TRIES) {
          throw new StackException(
              "the CRD " + crd.getMetadata().getName() + " is not being served");
        }
        Thread.sleep(PAUSE.toMillis());
        seen = crds.resource(crd).require();
      }
    }
  }

  private static boolean isEstablished(GenericKubernetesResource crd) {
    return Untyped.ofCondition(crd.get("status"), "Established", "status").equals("True");
  }
}
