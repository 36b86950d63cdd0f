package io.gpulabels.providers.host;

import io.gpulabels.feature.Diagnostic;
import io.gpulabels.feature.Features;
import io.gpulabels.feature.Gpu;
import io.gpulabels.providers.catalog.Identification;
import io.gpulabels.spi.HardwareProbe;
import io.gpulabels.spi.ProbeContext;
import java.util.Set;
import java.util.TreeSet;

/**
 * Gives each GPU that earlier probes found its canonical model, nominal memory and fraction, from
 * the model table. It does no I/O. Named {@code models}, with priority -100.
 *
 * <p>A model that the table lacks takes its name and memory from the driver. To add one before the
 * driver runs, write a probe that sets {@link Gpu#model} and {@link Gpu#nominalMemoryGb}.
 */
public final class ModelProbe implements HardwareProbe {
  /** Makes a probe. */
  public ModelProbe() {}

  @Override
  public String name() {
    return "models";
  }

  @Override
  public int priority() {
    return -100;
  }

  @Override
  public Features probe(ProbeContext context) {
    Features.Builder features = Features.builder();
    Set<String> unlisted = new TreeSet<>();
    for (Gpu gpu : context.found().devices()) {
      Identification identification = new Identification(gpu);
      features.add(identification.facts());
      if (!identification.isListed()) {
        gpu.productName()
            .value()
            .or(
                () ->
                    gpu.pci()
                        .value()
                        .map(pci -> "PCI device " + pci.vendorId() + ":" + pci.deviceId()))
            .ifPresent(unlisted::add);
      }
    }
    unlisted.forEach(
        gpu -> features.add(Diagnostic.note(name(), "the model table does not name " + gpu)));
    return features.build();
  }
}
