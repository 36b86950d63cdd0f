package io.gpulabels.providers.catalog;

import io.gpulabels.feature.Vendor;
import io.gpulabels.providers.internal.DataFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A maker of GPUs on the PCI bus, as {@code vendors.txt} describes it. */
public record Maker(
    String pciId,
    Vendor vendor,
    List<String> readyDrivers,
    List<String> otherDrivers,
    List<String> countedClasses,
    List<String> gpuClasses) {
  private static final List<Maker> ALL = read();

  public static Optional<Maker> byPciId(String id) {
    for (Maker maker : ALL) {
      if (maker.pciId.equals(id)) {
        return Optional.of(maker);
      }
    }
    return Optional.empty();
  }

  public static Optional<Maker> of(Vendor vendor) {
    return ALL.stream().filter(maker -> maker.vendor.equals(vendor)).findAny();
  }

  private static List<Maker> read() {
    List<Maker> makers = new ArrayList<>();
    for (List<String> row : DataFile.rows(Maker.class, "vendors.txt")) {
      makers.add(
          new Maker(
              row.get(0),
              new Vendor(row.get(1)),
              DataFile.words(row.get(2)),
              DataFile.words(row.get(3)),
              DataFile.words(row.get(4)),
              DataFile.words(row.get(5))));
    }
    return List.copyOf(makers);
  }
}
