package io.gpulabels.providers.boot;

import io.gpulabels.GpuLabels;
import io.gpulabels.feature.Diagnostic;
import io.gpulabels.label.Taint;
import io.gpulabels.node.InstanceType;
import io.gpulabels.node.NodeView;
import io.gpulabels.node.Selector;
import io.gpulabels.providers.internal.Json;
import io.gpulabels.providers.internal.Manifests;
import io.gpulabels.providers.internal.TypedYaml;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The GPU part of a Karpenter NodePool's template.
 *
 * @param instanceTypes what the pool may launch
 * @param labels those that hold for the whole life of every such node
 * @param taints likewise
 * @param startupTaints those that an agent lifts once the driver runs
 * @param diagnostics what the labelers had to say
 */
public record NodePoolTemplate(
    List<String> instanceTypes,
    Map<String, String> labels,
    List<Taint> taints,
    List<Taint> startupTaints,
    List<Diagnostic> diagnostics) {
  /** Copies the collections. */
  public NodePoolTemplate {
    instanceTypes = List.copyOf(instanceTypes);
    labels = Collections.unmodifiableMap(new TreeMap<>(labels));
    taints = List.copyOf(taints);
    startupTaints = List.copyOf(startupTaints);
    diagnostics = List.copyOf(diagnostics);
  }

  /**
   * Returns a pool of every type that has whole GPUs of one model.
   *
   * @throws IllegalArgumentException if the cloud lists none
   */
  public static NodePoolTemplate ofModel(GpuLabels labels, String cloud, String model) {
    List<InstanceType> whole =
        labels.catalog().types(cloud).stream()
            .filter(type -> type.gpus().fraction().isEmpty())
            .toList();
    List<String> types =
        whole.stream()
            .filter(type -> type.gpus().model().filter(model.strip()::equalsIgnoreCase).isPresent())
            .map(InstanceType::name)
            .toList();
    if (types.isEmpty()) {
      throw new IllegalArgumentException(
          Diagnostic.printable(
              "No type of "
                  + cloud
                  + " has a whole \""
                  + model
                  + "\"; there are "
                  + whole.stream()
                      .flatMap(type -> type.gpus().model().stream())
                      .distinct()
                      .sorted()
                      .collect(Collectors.joining(", "))));
    }
    return of(labels, cloud, types);
  }

  /** Returns a pool of one type. Throws as {@link GpuLabels#predict} does. */
  public static NodePoolTemplate ofType(GpuLabels labels, String cloud, String type) {
    return of(
        labels,
        cloud,
        List.of(
            labels.catalog().types(cloud).stream()
                .map(InstanceType::name)
                .filter(type.strip()::equalsIgnoreCase)
                .findFirst()
                .orElse(type.strip())));
  }

  private static NodePoolTemplate of(GpuLabels labels, String cloud, List<String> types) {
    List<Lasting> each =
        types.stream()
            .map(type -> Lasting.of(labels, labels.predict(cloud, type).features()))
            .toList();
    Marks common = new Marks();
    shared(each, one -> one.labels().entrySet())
        .forEach(label -> common.label(label.getKey(), label.getValue()));
    return new NodePoolTemplate(
        types,
        common.labels,
        shared(each, Lasting::taints),
        shared(each, Lasting::startupTaints),
        each.stream().flatMap(one -> one.diagnostics().stream()).distinct().toList());
  }

  /** Returns the YAML of a NodePool's {@code spec}, to which you add a {@code nodeClassRef}. */
  public String toYaml() {
    var spec =
        Json.object(
            "requirements",
            Manifests.expressions(
                Selector.parse(
                    NodeView.INSTANCE_TYPE + " in (" + String.join(",", instanceTypes) + ")")),
            "taints",
            Manifests.taints(taints),
            "startupTaints",
            Manifests.taints(startupTaints));
    spec.values().removeIf(List.of()::equals);
    return TypedYaml.write(
        Map.of(
            "spec",
            Map.of("template", Json.object("metadata", Map.of("labels", labels), "spec", spec))));
  }

  private static <T> List<T> shared(List<Lasting> each, Function<Lasting, Collection<T>> part) {
    List<T> shared = new ArrayList<>(part.apply(each.get(0)));
    each.forEach(one -> shared.retainAll(part.apply(one)));
    return shared;
  }
}
