package io.gpulabels.providers.inspect;

import java.util.Optional;
import java.util.Set;

/** One of the layouts that MIG Manager makes from the hardware. */
record BuiltInLayout(MigRequest request) implements Layout {
  @Override
  public Optional<String> unmet(LiveGpus.Card gpu, MigSetup actual) {
    if (request.isBalanced()) {
      return gpu.facts()
          .pci()
          .value()
          .flatMap(pci -> MigProfiles.balanced(pci.deviceId()))
          .map(wanted -> Layout.unless(wanted, actual))
          .orElseGet(
              () ->
                  MigProfiles.haveBalancedSizes(actual.devices().keySet())
                      ? Optional.empty()
                      : Optional.of("a balanced mix"));
    }
    Optional<String> profile = request.profile();
    if (profile.isEmpty()) {
      return Layout.unless(request.isDisabled() ? MigSetup.OFF : MigSetup.EMPTY, actual);
    }
    return MigProfiles.perGpu(profile.get(), gpu.facts().memoryMiB().value())
        .map(count -> Layout.unless(MigSetup.of(profile.get(), count), actual))
        .orElseGet(() -> profile.filter(only -> !actual.devices().keySet().equals(Set.of(only))));
  }

  @Override
  public Set<String> labels() {
    if (request.isDisabled()) {
      return Set.of(MigSetup.DISABLED);
    }
    return Set.of(request.profile().isPresent() ? request.name() : MigSetup.MIXED);
  }
}
