package io.gpulabels.k8s;

import io.fabric8.kubernetes.api.model.ListOptions;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeList;
import io.fabric8.kubernetes.api.model.NodeSpec;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.NodeSystemInfo;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.gpulabels.feature.Diagnostic;
import io.gpulabels.k8s.internal.ApiErrors;
import io.gpulabels.label.Key;
import io.gpulabels.label.Label;
import io.gpulabels.node.NodeSource;
import io.gpulabels.node.NodeView;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lists and converts fabric8's Nodes. */
public final class Nodes {
  private static final long PAGE = 500;

  private Nodes() {}

  /** Returns the parts of a Node that labeling and planning read. */
  public static NodeView view(Node node) {
    NodeView.Builder view = NodeView.builder(node.getMetadata().getName());
    orEmpty(node.getMetadata().getLabels())
        .forEach((name, value) -> view.put(Key.label(name), value));
    orEmpty(node.getMetadata().getAnnotations())
        .forEach((name, value) -> view.put(new Key(Key.Kind.ANNOTATION, name), value));
    taints(node)
        .forEach(taint -> view.put(keyOf(taint), Objects.requireNonNullElse(taint.getValue(), "")));
    Optional<NodeStatus> status = Optional.ofNullable(node.getStatus());
    status
        .map(NodeStatus::getCapacity)
        .orElse(Map.of())
        .forEach(
            (name, amount) ->
                view.put(new Key(Key.Kind.RESOURCE, name), amount.getNumericalAmount().toString()));
    status
        .map(NodeStatus::getAllocatable)
        .orElse(Map.of())
        .forEach((name, amount) -> view.allocatable(name, amount.getNumericalAmount().longValue()));
    Optional<NodeSystemInfo> info = status.map(NodeStatus::getNodeInfo);
    info.map(NodeSystemInfo::getBootID).ifPresent(view::bootId);
    info.map(NodeSystemInfo::getKubeletVersion).ifPresent(view::kubeletVersion);
    info.map(NodeSystemInfo::getOsImage).ifPresent(view::osImage);
    Optional.ofNullable(node.getSpec()).map(NodeSpec::getProviderID).ifPresent(view::providerId);
    return view.build();
  }

  /** Returns a cluster's Nodes, which are listed in pages of 500. It needs list on nodes. */
  public static NodeSource in(KubernetesClient client) {
    return action -> {
      ListOptions options = new ListOptions();
      options.setLimit(PAGE);
      do {
        NodeList page;
        try {
          page = client.nodes().list(options);
        } catch (KubernetesClientException e) {
          throw new IOException(
              Diagnostic.printable(
                  "cannot list the Nodes of " + client.getMasterUrl() + ": " + ApiErrors.reason(e)),
              e);
        }
        page.getItems().forEach(node -> action.accept(view(node)));
        options.setContinue(page.getMetadata().getContinue());
      } while (options.getContinue() != null && !options.getContinue().isEmpty());
    };
  }

  /**
   * Returns {@code name} if a Node could have it.
   *
   * @throws IllegalArgumentException if it is not a lower-case DNS name
   */
  public static String requireName(String name) {
    if (!Label.isLegalKey(name + "/x")) {
      throw new IllegalArgumentException("Not the name of a Node: \"" + name + "\"");
    }
    return name;
  }

  static List<Taint> taints(Node node) {
    return Optional.ofNullable(node.getSpec()).map(NodeSpec::getTaints).orElse(List.of());
  }

  static Key keyOf(Taint taint) {
    return new Key(Key.Kind.TAINT, taint.getKey() + ":" + taint.getEffect());
  }

  private static Map<String, String> orEmpty(@Nullable Map<String, String> map) {
    return map == null ? Map.of() : map;
  }
}
