package io.gpulabels.feature;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A feature that a plugin adds under a name of its own, in the three shapes that Node Feature
 * Discovery uses. Any of them may be empty.
 *
 * @param flags names that are simply there, such as loaded kernel modules
 * @param attributes names with values, such as a rack and a row
 * @param instances several things of a kind, such as network cards, each with its attributes
 */
public record NamedFeature(
    Set<String> flags, Map<String, String> attributes, List<Map<String, String>> instances) {
  /** Copies the collections. Flags and attributes iterate in sorted order. */
  public NamedFeature {
    flags = Collections.unmodifiableSet(new TreeSet<>(flags));
    attributes = sorted(attributes);
    instances = instances.stream().map(NamedFeature::sorted).toList();
  }

  /** Returns a feature that has only flags. */
  public static NamedFeature ofFlags(Set<String> flags) {
    return new NamedFeature(flags, Map.of(), List.of());
  }

  /** Returns a feature that has only attributes. */
  public static NamedFeature ofAttributes(Map<String, String> attributes) {
    return new NamedFeature(Set.of(), attributes, List.of());
  }

  /** Returns a feature that has only instances. */
  public static NamedFeature ofInstances(List<Map<String, String>> instances) {
    return new NamedFeature(Set.of(), Map.of(), instances);
  }

  static Map<String, String> sorted(Map<String, String> attributes) {
    return Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(attributes)));
  }
}
