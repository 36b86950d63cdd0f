package io.gpulabels.providers.inspect;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Compares a MIG request with labels and resources. Only the first check that holds is given. */
final class MigChecks {
  private MigChecks() {}

  static Optional<Match> first(Signs signs) {
    return ofRequest(signs)
        .or(() -> ofMode(signs))
        .or(() -> ofProfiles(signs))
        .or(() -> ofCounts(signs));
  }

  private static Optional<Match> ofRequest(Signs signs) {
    MigRequest request = signs.request;
    if (request.enables() && signs.is(Signs.CAPABLE, "false")) {
      return Match.of(Check.MIG_NOT_CAPABLE, request + ", but " + signs.quote(Signs.CAPABLE));
    }
    if (signs.is(Signs.MIG_STATE, "failed")) {
      return Match.of(
          Check.MIG_CONFIG_FAILED,
          signs.quote(Signs.MIG_STATE) + " with " + signs.quote(Signs.MIG_CONFIG));
    }
    if (signs.invalid()) {
      return Match.of(
          Check.MIG_SINGLE_INVALID,
          signs.quote(Signs.PRODUCT)
              + ": the GPUs are not all split into one profile, so none is offered");
    }
    if (request.exists() && !request.isDisabled() && signs.node.label(Signs.MIG_STATE).isEmpty()) {
      return Match.of(
          Check.MIG_CONFIG_UNMANAGED, request + ", but there is " + signs.quote(Signs.MIG_STATE));
    }
    return Optional.empty();
  }

  private static Optional<Match> ofMode(Signs signs) {
    MigRequest request = signs.request;
    List<String> seen = signs.migEvidence();
    if (request.isDisabled() && !seen.isEmpty()) {
      return Match.of(
          Check.MIG_ACTIVE_WHILE_DISABLED, request + ", but MIG is on: " + String.join("; ", seen));
    }
    boolean noStrategy = signs.is(Signs.STRATEGY, "") || signs.is(Signs.STRATEGY, "none");
    if (noStrategy && signs.noWholeGpu() && signs.allocatable(Signs.GPU) > 0) {
      return Match.of(
          Check.MIG_HIDDEN_BY_STRATEGY,
          allOn(signs)
              + " and the strategy is none, so "
              + signs.quoteAllocatable()
              + ": the parents of the MIG devices");
    }
    if (request.enables() && signs.gfdRan() && seen.isEmpty()) {
      return Match.of(
          Check.MIG_NOT_APPLIED,
          request
              + ", but nothing shows MIG: "
              + signs.quote(Signs.PRODUCT)
              + ", "
              + signs.quote(Signs.GPU + Signs.COUNT));
    }
    // The DRA driver's dynamic MIG makes instances only as Pods claim them.
    if (signs.mixed()
        && signs.noWholeGpu()
        && signs.profiles().isEmpty()
        && !request.isEmptyMig()
        && !signs.dra.dynamic()) {
      return Match.of(
          Check.MIG_NO_INSTANCES, allOn(signs) + ", and no MIG device is labelled or offered");
    }
    return Optional.empty();
  }

  private static String allOn(Signs signs) {
    return "MIG is on for every GPU (" + signs.quote(Signs.GPU + Signs.REPLICAS) + ")";
  }

  private static Optional<Match> ofProfiles(Signs signs) {
    Set<String> profiles = signs.profiles();
    boolean wrong =
        signs.request.isBalanced()
            ? !MigProfiles.haveBalancedSizes(profiles)
            : signs.request.profile().filter(only -> !profiles.equals(Set.of(only))).isPresent();
    return wrong && !profiles.isEmpty()
        ? Match.of(
            Check.MIG_PROFILE_MISMATCH,
            signs.request + ", but " + String.join("; ", signs.migEvidence()))
        : Optional.empty();
  }

  private static Optional<Match> ofCounts(Signs signs) {
    if (!signs.mixed() || !signs.gfdRan() || signs.severalModels()) {
      return Optional.empty();
    }
    long gpus = signs.count(Signs.GPU);
    List<String> evidence = new ArrayList<>();
    for (String resource : signs.labelledMig) {
      perGpu(signs, Signs.profileOf(resource))
          .filter(each -> signs.count(resource) != gpus * each)
          .ifPresent(
              each ->
                  evidence.add(
                      signs.quote(resource + Signs.COUNT)
                          + ", but "
                          + signs.request.name()
                          + " makes "
                          + each
                          + " on each of "
                          + Words.count(gpus, "GPU")));
    }
    return Match.ofAny(Check.MIG_LAYOUT_INCOMPLETE, evidence);
  }

  private static Optional<Long> perGpu(Signs signs, String profile) {
    if (signs.request.isBalanced()) {
      return MigProfiles.perBalancedGpu(profile);
    }
    return signs
        .request
        .profile()
        .filter(profile::equals)
        .flatMap(same -> MigProfiles.perGpu(profile, signs.number(Signs.GPU + ".memory")));
  }
}
