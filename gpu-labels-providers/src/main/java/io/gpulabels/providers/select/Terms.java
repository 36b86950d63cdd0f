package io.gpulabels.providers.select;

import static io.gpulabels.providers.select.GpuRequirement.require;

import io.gpulabels.feature.Unit;
import io.gpulabels.node.InstanceType;
import io.gpulabels.node.NativeLabels;
import io.gpulabels.node.NodeView;
import io.gpulabels.node.Selector;
import io.gpulabels.providers.labelers.LabelKeys;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Makes the terms of a node affinity, of which a Node must meet one. */
final class Terms {

  private Terms() {}

  static List<Selector> onOurLabels(Need need, boolean singleMig) {
    List<String> parts = new ArrayList<>(List.of(LabelKeys.VENDOR + "=" + need.vendor));
    if (!need.models.isEmpty()) {
      parts.add(set(LabelKeys.MODEL, "in", need.models));
    }
    if (need.mig) {
      parts.addAll(onMig(need, singleMig, Optional.empty()));
    } else if (need.asked.memoryGb > 0) {
      parts.add(LabelKeys.MEMORY_GB + ">" + (need.asked.memoryGb - 1));
    }
    if (need.whole) {
      parts.add(LabelKeys.UNIT + "=" + Unit.WHOLE);
    }
    if (need.whole && need.asked.count > 1) {
      parts.add(LabelKeys.COUNT + ">" + (need.asked.count - 1));
    }
    return List.of(selector(parts));
  }

  /**
   * Returns a term for each native key, and one for the instance types. Beside those keys, a term
   * only denies, which an autoscaler can meet without knowing the key.
   */
  static List<Selector> inCloud(
      Need need,
      boolean singleMig,
      List<InstanceType> types,
      Optional<NativeLabels> service,
      List<Selector> undivided) {
    List<String> guards = new ArrayList<>();
    if (need.whole) {
      undivided.forEach(guard -> guards.add(guard.toString()));
    } else if (need.mig) {
      guards.addAll(onMig(need, singleMig, service.flatMap(NativeLabels::migProfileKey)));
    }
    Map<String, Set<String>> values = new TreeMap<>(Comparator.reverseOrder());
    Set<Optional<String>> models = new HashSet<>();
    service
        .map(NativeLabels::models)
        .orElse(Map.of())
        .forEach(
            (label, gpus) -> {
              if (need.acceptsModel(gpus.vendor().orElseThrow(), gpus.model())
                  && need.acceptsMemory(gpus.memoryGb())) {
                values.computeIfAbsent(label.key(), key -> new TreeSet<>()).add(label.value());
                models.add(gpus.model());
              }
            });
    // A fraction bears the label of the whole GPU.
    List<String> unfit =
        types.stream()
            .filter(
                type ->
                    models.contains(type.gpus().model())
                        && type.gpus().fraction().isPresent()
                        && !need.accepts(type.gpus()))
            .map(InstanceType::name)
            .toList();
    List<Selector> terms = new ArrayList<>();
    values.forEach(
        (key, accepted) -> {
          List<String> parts = new ArrayList<>(guards);
          parts.add(set(key, "in", accepted));
          if (!unfit.isEmpty()) {
            parts.add(set(NodeView.INSTANCE_TYPE, "notin", unfit));
          }
          terms.add(selector(parts));
        });
    List<String> fit =
        types.stream().filter(type -> need.accepts(type.gpus())).map(InstanceType::name).toList();
    if (!fit.isEmpty()) {
      guards.add(set(NodeView.INSTANCE_TYPE, "in", fit));
      terms.add(selector(guards));
    }
    require(
        !terms.isEmpty(), "No instance type of " + types.get(0).cloud() + " meets the requirement");
    return terms;
  }

  /** Under the strategy mixed, the resource's name is proof of the profile. */
  private static List<String> onMig(Need need, boolean single, Optional<String> nativeKey) {
    String unshared = LabelKeys.UNIT + "!=" + Unit.SHARED;
    return single
        ? List.of(
            unshared,
            nativeKey.map(key -> key + "=").orElse(LabelKeys.MIG + "=all-") + need.asked.migProfile)
        : List.of(unshared);
  }

  private static String set(String key, String operator, Collection<String> values) {
    return key + " " + operator + " (" + String.join(",", values) + ")";
  }

  private static Selector selector(List<String> parts) {
    return Selector.parse(String.join(",", parts));
  }
}
