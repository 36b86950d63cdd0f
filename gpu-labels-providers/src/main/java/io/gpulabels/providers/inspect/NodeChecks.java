package io.gpulabels.providers.inspect;

import io.gpulabels.providers.labelers.LabelKeys;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The checks of whether a node is marked as one with GPUs, and of whether it can be judged. */
final class NodeChecks {
  private static final List<String> PCI_LABELS =
      Stream.of("10de", "0302_10de", "0300_10de")
          .map(ids -> "feature.node.kubernetes.io/pci-" + ids + ".present")
          .toList();

  private NodeChecks() {}

  static Optional<Match> presence(Signs signs) {
    Optional<String> present = signs.node.label(LabelKeys.GPU_PRESENT);
    if (present.equals(Optional.of("true")) || (!signs.gfdRan() && !signs.offers())) {
      return Optional.empty();
    }
    if (present.isPresent()) {
      return Match.of(
          Check.GPU_PRESENT_CONTRADICTED,
          signs.quote(LabelKeys.GPU_PRESENT) + ", yet " + shown(signs));
    }
    return PCI_LABELS.stream().anyMatch(key -> signs.is(key, "true"))
        ? Optional.empty()
        : Match.of(
            Check.GPU_PRESENT_MISSING,
            "there is neither "
                + LabelKeys.GPU_PRESENT
                + " nor NFD's PCI label, yet "
                + shown(signs));
  }

  private static String shown(Signs signs) {
    if (!signs.advertised.isEmpty()) {
      return signs.quoteAllocatable();
    }
    return signs.offers() ? signs.dra.toString() : signs.quote(Signs.GPU + Signs.COUNT);
  }

  /** Returns the reason not to judge the node's MIG state and resources now, if there is one. */
  static Optional<Match> gate(Signs signs) {
    if (signs.is(Signs.MIG_STATE, "pending") || signs.is(Signs.MIG_STATE, "rebooting")) {
      return Match.of(
          Check.MIG_CONFIG_IN_PROGRESS,
          signs.quote(Signs.MIG_STATE) + " with " + signs.quote(Signs.MIG_CONFIG));
    }
    Optional<String> notReady =
        signs.node.ready().filter(status -> !status.equalsIgnoreCase("True"));
    if (notReady.isPresent()) {
      return Match.of(Check.NODE_NOT_READY, "the condition Ready is " + notReady.get());
    }
    return Match.ofAny(
        Check.LABEL_MALFORMED,
        signs.malformed.stream().map(key -> signs.quote(key) + " is not a number").toList());
  }
}
