package io.gpulabels.providers.select;

import io.gpulabels.feature.Diagnostic;
import io.gpulabels.feature.MigDevice;
import io.gpulabels.feature.Vendor;
import io.gpulabels.label.Label;
import io.gpulabels.node.Evidence;
import io.gpulabels.providers.config.MigStrategy;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a Pod needs of GPUs. Immutable: each method returns a copy. Asking for memory, or for more
 * than one GPU, asks for whole ones too, since a share of a GPU has neither.
 */
public final class GpuRequirement {
  List<String> models = List.of();
  @Nullable Vendor vendor;
  int memoryGb;
  int count = 1;
  boolean whole;
  String migProfile = "";
  MigStrategy migStrategy = MigStrategy.MIXED;
  @Nullable String resource;

  private GpuRequirement() {}

  /** Asks for one NVIDIA GPU of any kind, or a share of one. */
  public static GpuRequirement any() {
    return new GpuRequirement();
  }

  /** Accepts only these models of one vendor, such as {@code H100}, in any letter case. */
  public GpuRequirement models(String... models) {
    return with(copy -> copy.models = List.of(models));
  }

  /** Accepts only this vendor. With it, a model that the library does not list is accepted. */
  public GpuRequirement vendor(Vendor vendor) {
    return with(copy -> copy.vendor = vendor);
  }

  /** Asks for this much nominal memory on each GPU: 80 accepts an H100. */
  public GpuRequirement memoryGb(int least) {
    require(least > 0, "The least memory must be above 0: " + least);
    return with(copy -> copy.memoryGb = least);
  }

  /** Asks for this many GPUs, or MIG devices. */
  public GpuRequirement count(int count) {
    require(
        count > 0 && count <= Evidence.MAX_COUNT,
        "The count must be from 1 to " + Evidence.MAX_COUNT + ": " + count);
    return with(copy -> copy.count = count);
  }

  /** Refuses a MIG device, a time-sliced share and a fraction. */
  public GpuRequirement whole() {
    return with(copy -> copy.whole = true);
  }

  /**
   * Asks for MIG devices.
   *
   * @param profile such as {@code 1g.10gb}
   * @param strategy the device plugin's, single or mixed, which decides the resource's name
   */
  public GpuRequirement mig(String profile, MigStrategy strategy) {
    String spelt = profile.strip().toLowerCase(Locale.ROOT);
    require(
        MigDevice.isProfile(spelt.replaceFirst("gb\\.", "gb+")),
        "Not a MIG profile, such as 1g.10gb: \"" + profile + "\"");
    require(strategy != MigStrategy.NONE, "Under the MIG strategy none, no MIG device is offered");
    return with(
        copy -> {
          copy.migProfile = spelt.replace('+', '.');
          copy.migStrategy = strategy;
        });
  }

  /** Asks under this name, such as {@code gpu.intel.com/xe}, and not the vendor's usual one. */
  public GpuRequirement resource(String name) {
    require(
        name.contains("/") && Label.isLegalKey(name),
        "Not the name of an extended resource: \"" + name + "\"");
    return with(copy -> copy.resource = name);
  }

  static void require(boolean holds, String message) {
    if (!holds) {
      throw new IllegalArgumentException(Diagnostic.printable(message));
    }
  }

  private GpuRequirement with(Consumer<GpuRequirement> change) {
    GpuRequirement copy = new GpuRequirement();
    copy.models = models;
    copy.vendor = vendor;
    copy.memoryGb = memoryGb;
    copy.count = count;
    copy.whole = whole;
    copy.migProfile = migProfile;
    copy.migStrategy = migStrategy;
    copy.resource = resource;
    change.accept(copy);
    return copy;
  }
}
