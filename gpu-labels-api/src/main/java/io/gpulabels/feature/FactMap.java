package io.gpulabels.feature;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** The facts of one subject by name, so that merging and equality are written once. */
record FactMap(Map<String, Fact<?>> byName) {
  FactMap {
    Map<String, Fact<?>> read = new HashMap<>(byName);
    read.values().removeIf(Fact::isUnread);
    byName = Collections.unmodifiableMap(read);
  }

  @SuppressWarnings("unchecked") // Each name is set and read through one typed pair of methods.
  <T> Fact<T> get(String name) {
    return (Fact<T>) byName.getOrDefault(name, Fact.unread());
  }

  FactMap or(FactMap other) {
    Map<String, Fact<?>> merged = new HashMap<>(byName);
    for (String name : other.byName.keySet()) {
      merged.put(name, get(name).or(other.get(name)));
    }
    return new FactMap(merged);
  }

  @Override
  public String toString() {
    return new TreeMap<>(byName).toString();
  }
}
