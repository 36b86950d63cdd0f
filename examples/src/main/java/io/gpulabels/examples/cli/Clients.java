package io.gpulabels.examples.cli;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.gpulabels.BadInputException;
import io.gpulabels.k8s.Nodes;
import io.gpulabels.node.NodeSource;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Makes the command's Kubernetes client. */
final class Clients {
  // The client's own default of ten keeps a person waiting for 20 s on a server that is down.
  private static final int RETRIES = 3;

  private Clients() {}

  /** Uses the given kubeconfig, or else the usual one, or else the Pod's service account. */
  static KubernetesClient open(ClusterOptions cluster) {
    return open(cluster.kubeconfig, cluster.context);
  }

  static KubernetesClient open(@Nullable Path kubeconfig, @Nullable String context) {
    if (kubeconfig != null && !Files.isRegularFile(kubeconfig)) {
      throw new BadInputException(kubeconfig.toString(), "no such file");
    }
    if (kubeconfig != null && kubeconfig.toFile().length() == 0) {
      throw new BadInputException(kubeconfig.toString(), "the file is empty");
    }
    String place = kubeconfig == null ? "kubeconfig" : kubeconfig.toString();
    try {
      Config config =
          kubeconfig == null
              ? Config.autoConfigure(context)
              : Config.fromKubeconfig(context, kubeconfig.toFile());
      // The client would fall back on the current context, which is another cluster.
      if (context != null
          && (config.getCurrentContext() == null
              || !context.equals(config.getCurrentContext().getName()))) {
        throw new BadInputException(place, "no context is named " + context);
      }
      // With nothing to go on, the client would guess a server's name.
      if (config.getMasterUrl().startsWith("https://kubernetes.default.svc/")
          && config.getCurrentContext() == null) {
        throw new BadInputException(
            place,
            "no cluster is configured; set KUBECONFIG or --kubeconfig, with a current context");
      }
      config.setRequestRetryBackoffLimit(RETRIES);
      return new KubernetesClientBuilder().withConfig(config).build();
    } catch (BadInputException e) {
      throw e;
    } catch (RuntimeException e) {
      // Only the first line, since a parser goes on to quote the file, which holds credentials.
      throw new BadInputException(
          place,
          "cannot be used: " + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    }
  }

  /** Returns a cluster's Nodes, to be read once. Its client is closed then. */
  static NodeSource nodes(ClusterOptions cluster) {
    KubernetesClient client = open(cluster);
    return action -> {
      try (client) {
        Nodes.in(client).forEach(action);
      }
    };
  }
}
