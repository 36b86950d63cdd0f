package io.gpulabels.providers.boot;

import io.gpulabels.BadInputException;
import io.gpulabels.providers.internal.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.tomlj.MutableTomlArray;
import org.tomlj.MutableTomlTable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlInvalidTypeException;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlVersion;

/** Bottlerocket's settings. */
final class Bottlerocket {
  private static final List<String> LABELS = List.of("settings", "kubernetes", "node-labels");
  private static final List<String> TAINTS = List.of("settings", "kubernetes", "node-taints");

  private final TomlParseResult document;
  private final Marks existing = new Marks();

  Bottlerocket(String name, String userData) {
    document = Toml.parse(userData, TomlVersion.V1_0_0);
    if (document.hasErrors()) {
      TomlParseError error = document.errors().get(0);
      throw new BadInputException(
          name + ":" + error.position().line() + ":" + error.position().column(),
          "not valid TOML: " + error.getMessage());
    }
    try {
      document
          .getTableOrEmpty(LABELS)
          .toMap()
          .forEach((key, value) -> existing.label(key, string(key, value)));
      document
          .getTableOrEmpty(TAINTS)
          .toMap()
          .forEach(
              (key, value) -> {
                // One string is the older form.
                for (Object item :
                    value instanceof TomlArray array ? array.toList() : List.of(value)) {
                  existing.addTaints(key + "=" + string(key, item));
                }
              });
    } catch (TomlInvalidTypeException e) {
      throw new BadInputException(
          name, "node-labels and node-taints must be tables: " + e.getMessage());
    }
  }

  String toml(UnaryOperator<Marks> merge) {
    Marks merged = merge.apply(existing);
    for (String key : existing.labels.keySet()) {
      if (!merged.labels.containsKey(key)) {
        document.getOrCreateTable(LABELS).remove(List.of(key));
      }
    }
    merged.labels.forEach(
        (key, value) -> {
          if (!value.equals(existing.labels.get(key))) {
            document.getOrCreateTable(LABELS).set(List.of(key), value);
          }
        });
    taints(merged)
        .forEach(
            (key, values) -> {
              MutableTomlTable table = document.getOrCreateTable(TAINTS);
              if (!(table.get(List.of(key)) instanceof TomlArray array
                  && array.toList().equals(values))) {
                table.set(List.of(key), MutableTomlArray.copyOf(values));
              }
            });
    String text = document.toToml();
    return text.isEmpty() || text.endsWith("\n") ? text : text + "\n";
  }

  String environment(UnaryOperator<Marks> merge) {
    Marks merged = merge.apply(existing);
    return "NODE_LABELS="
        + merged.labelItems()
        + "\n"
        + (merged.taints.isEmpty() ? "" : "NODE_TAINTS=" + merged.taintItems() + "\n");
  }

  String json(UnaryOperator<Marks> merge) {
    Marks merged = merge.apply(existing);
    Map<String, Map<String, ?>> settings =
        new TreeMap<>(Map.of("node-labels", merged.labels, "node-taints", taints(merged)));
    settings.values().removeIf(Map::isEmpty);
    return Json.writeCompact(settings.isEmpty() ? Map.of() : Map.of("kubernetes", settings)) + "\n";
  }

  private static Map<String, List<String>> taints(Marks marks) {
    Map<String, List<String>> byKey = new TreeMap<>();
    marks
        .taints
        .values()
        .forEach(
            taint ->
                byKey
                    .computeIfAbsent(taint.key(), key -> new ArrayList<>())
                    .add(taint.value() + ":" + taint.effect()));
    return byKey;
  }

  private static String string(String key, Object value) {
    if (value instanceof String text) {
      return text;
    }
    throw new IllegalArgumentException(
        "the value of " + key + " must be a string, and a key with a dot needs quotes");
  }
}
