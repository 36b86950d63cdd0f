package io.gpulabels.providers.boot;

import io.gpulabels.BadInputException;
import io.gpulabels.providers.internal.Documents;
import io.gpulabels.providers.internal.Element;
import io.gpulabels.providers.internal.Json;
import io.gpulabels.providers.internal.TypedYaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * AL2023's user data. Ours is a last NodeConfig of its own, so that the user's text is not
 * rewritten.
 */
final class Nodeadm {
  private static final String TYPE = "application/node.eks.aws";
  private static final String OUR_HEADERS =
      "Content-Type: "
          + TYPE
          + "\nContent-Disposition: attachment; filename=\"gpu-labels.yaml\"\n\n";

  private final String name;
  private final String userData;
  private final Marks configured = new Marks();

  Nodeadm(String name, String userData) {
    this.name = name;
    this.userData = userData;
  }

  String write(UnaryOperator<Marks> merge) {
    if (userData.isBlank()) {
      return nodeConfig(merge.apply(new Marks()));
    }
    Multipart whole =
        Multipart.isOne(userData)
            ? new Multipart(name, userData)
            : Multipart.around(name, typeOfBare(), userData);
    Multipart theirs = whole.without(OUR_HEADERS);
    Marks merged = merge.apply(marks(whole));
    Marks already = marks(theirs);
    // Label flags add up, but a taint flag replaces every other taint.
    merged.labels.entrySet().removeAll(already.labels.entrySet());
    if (merged.taints.equals(already.taints)) {
      merged.taints.clear();
    }
    String ours = nodeConfig(merged);
    return (ours.isEmpty() ? theirs : theirs.with(OUR_HEADERS + ours)).text();
  }

  private String typeOfBare() {
    if (userData.startsWith("#!") || userData.startsWith("#cloud-config")) {
      return userData.startsWith("#!") ? "text/x-shellscript" : "text/cloud-config";
    }
    if (!userData.contains("NodeConfig")) {
      throw new BadInputException(
          name,
          "not a NodeConfig, a script, a cloud-config or MIME; if it is base64, decode it first");
    }
    return TYPE;
  }

  private Marks marks(Multipart message) {
    List<String> flags = new ArrayList<>();
    configured.taints.clear();
    for (byte[] part : message.bodies(TYPE)) {
      Optional<Element> kubelet =
          Documents.YAML
              .parse(name + ", in a NodeConfig", part)
              .flatMap(config -> config.find("spec"))
              .flatMap(spec -> spec.find("kubelet"));
      kubelet
          .flatMap(found -> found.find("flags"))
          .map(Element::items)
          .orElse(List.of())
          .forEach(flag -> flags.add(flag.text()));
      kubelet
          .flatMap(found -> found.find("config"))
          .flatMap(config -> config.find("registerWithTaints"))
          .ifPresent(
              taints -> {
                configured.taints.clear();
                taints
                    .items()
                    .forEach(
                        taint ->
                            configured.addTaints(
                                taint.require("key").text()
                                    + "="
                                    + taint.find("value").map(Element::text).orElse("")
                                    + ":"
                                    + taint.require("effect").text()));
              });
    }
    KubeletFlags line = new KubeletFlags(String.join(" ", flags));
    return line.setsTaints ? line.marks : line.marks.then(configured);
  }

  private static String nodeConfig(Marks marks) {
    List<String> flags = KubeletFlags.of(marks);
    return flags.isEmpty()
        ? ""
        : TypedYaml.write(
            Json.object(
                "apiVersion",
                "node.eks.aws/v1alpha1",
                "kind",
                "NodeConfig",
                "spec",
                Map.of("kubelet", Map.of("flags", flags))));
  }
}
