package io.gpulabels.providers.catalog;

import io.gpulabels.feature.PciDevice;
import io.gpulabels.feature.Vendor;
import io.gpulabels.label.Label;
import io.gpulabels.providers.internal.DataFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds GPU models by PCI id and by product name. */
public final class ModelTable {
  /** What a PCI device with a row's id is. */
  public enum Kind {
    /** A whole GPU. */
    GPU,
    /** A virtual function, which may be any fraction of a GPU. */
    SLICE,
    /** A card that only drives a screen. */
    DISPLAY
  }

  /** One model and memory size. Either is empty where the row's ids do not settle it. */
  public record Row(
      Vendor vendor,
      Optional<String> model,
      Optional<Integer> memoryGb,
      Kind kind,
      List<String> deviceIds) {}

  private static final List<Row> ALL = new ArrayList<>();

  private static final Map<String, Row> BY_ID = new HashMap<>();
  private static final Map<String, List<Row>> BY_MODEL = new HashMap<>();
  private static final Pattern NOISE = noise();
  private static final Pattern GAPS = Pattern.compile("[^A-Za-z0-9]+");

  static {
    for (List<String> cells : DataFile.rows(ModelTable.class, "models.txt")) {
      String kind = cells.get(4).toUpperCase(Locale.ROOT);
      Row row =
          new Row(
              new Vendor(cells.get(0)),
              cells.get(1).isEmpty() ? Optional.empty() : Optional.of(cells.get(1)),
              cells.get(2).isEmpty()
                  ? Optional.empty()
                  : Optional.of(Integer.valueOf(cells.get(2))),
              kind.isEmpty() ? Kind.GPU : Kind.valueOf(kind),
              deviceIds(cells.get(3)));
      ALL.add(row);
      for (String id : DataFile.words(cells.get(3))) {
        if (BY_ID.put(key(cells.get(0), id), row) != null) {
          throw new IllegalStateException("models.txt lists " + id + " twice");
        }
      }
      if (row.model().isPresent()) {
        BY_MODEL
            .computeIfAbsent(key(cells.get(0), cells.get(1)), key -> new ArrayList<>())
            .add(row);
      }
    }
  }

  private ModelTable() {}

  /** Returns every row. */
  public static List<Row> all() {
    return Collections.unmodifiableList(ALL);
  }

  /** Returns the row for a PCI device. */
  public static Optional<Row> byId(Vendor vendor, PciDevice pci) {
    Row board = BY_ID.get(key(vendor.id(), pci.deviceId() + ":" + pci.subsystemDeviceId()));
    return Optional.ofNullable(board != null ? board : BY_ID.get(key(vendor.id(), pci.deviceId())));
  }

  /** Returns the rows of exactly this model, in any letter case, so that L4 is never L40. */
  public static List<Row> byModel(Vendor vendor, String model) {
    return List.copyOf(BY_MODEL.getOrDefault(key(vendor.id(), model), List.of()));
  }

  /** Returns a product name without maker, form factor, memory and edition; it may be empty. */
  public static String modelIn(String productName) {
    String words = NOISE.matcher(GAPS.matcher(productName.strip()).replaceAll("-")).replaceAll(" ");
    return Label.toValue(words.replace('-', ' '));
  }

  private static List<String> deviceIds(String cell) {
    List<String> ids = new ArrayList<>();
    for (String id : DataFile.words(cell)) {
      ids.add(id.substring(0, 4));
    }
    return List.copyOf(ids);
  }

  private static String key(String vendor, String name) {
    return vendor + " " + name.toLowerCase(Locale.ROOT);
  }

  private static Pattern noise() {
    List<String> words = new ArrayList<>();
    DataFile.rows(ModelTable.class, "name-words.txt").forEach(words::addAll);
    return Pattern.compile("\\b(?:" + String.join("|", words) + ")\\b", Pattern.CASE_INSENSITIVE);
  }
}
