package io.gpulabels.k8s.nfd;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.gpulabels.k8s.Nodes;
import io.gpulabels.k8s.internal.ApiErrors;
import io.gpulabels.k8s.internal.NodeWatch;
import io.gpulabels.providers.config.ConfigSource;
import io.gpulabels.providers.config.DevicePluginConfig;
import java.io.IOException;
import java.util.Optional;

/** Follows the config that a Node picks by its {@code nvidia.com/device-plugin.config} label. */
public final class ConfigChoice implements ConfigSource, AutoCloseable {
  private final ConfigSource configs;
  private final NodeWatch watch;
  private volatile Optional<String> chosen;

  /**
   * Reads the Node, and starts to watch it. It needs get, list and watch on nodes.
   *
   * @throws IOException if the Node cannot be read, since any config might then be the wrong one
   */
  public ConfigChoice(KubernetesClient client, String nodeName, ConfigSource configs)
      throws IOException {
    this.configs = configs;
    try {
      Node node = client.nodes().withName(Nodes.requireName(nodeName)).get();
      if (node == null) {
        throw new IOException("there is no Node " + nodeName);
      }
      chosen = NodeWatch.chosenConfig(node);
    } catch (KubernetesClientException e) {
      throw new IOException("cannot get Node " + nodeName + ": " + ApiErrors.reason(e), e);
    }
    watch = new NodeWatch(client, nodeName, () -> {});
  }

  /** Returns the config that the Node picks, whatever the argument. */
  @Override
  public DevicePluginConfig read(Optional<String> unused) {
    watch.node().ifPresent(node -> chosen = NodeWatch.chosenConfig(node));
    return configs.read(chosen);
  }

  /** Stops watching. */
  @Override
  public void close() {
    watch.close();
  }
}
