package io.gpulabels.providers.inspect;

import io.gpulabels.feature.Fact;
import io.gpulabels.label.KeyStatus;
import io.gpulabels.label.Labeling;
import io.gpulabels.providers.config.DevicePluginConfig;
import io.gpulabels.providers.config.Sharing;
import io.gpulabels.providers.labelers.GfdLabeler;
import io.gpulabels.providers.labelers.LabelKeys;
import io.gpulabels.providers.labelers.SummaryLabeler;
import io.gpulabels.spi.Options;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Compares a Node with its host's GPUs as they are. Every check that holds is given. */
final class HostChecks {
  private static final Set<String> BY_MODEL =
      Set.of(Signs.PRODUCT, Signs.GPU + Signs.COUNT, Signs.GPU + Signs.REPLICAS);

  private final Signs signs;
  private final LiveGpus live;

  HostChecks(Signs signs, LiveGpus live) {
    this.signs = signs;
    this.live = live;
  }

  Optional<Match> drift(Layout layout) {
    SortedMap<Integer, String> drifted = drifted(layout);
    return drifted.isEmpty()
        ? Optional.empty()
        : Match.of(
            Check.MIG_LIVE_DRIFT,
            signs.request
                + ", but "
                + Words.ofGpus(drifted)
                + realLayout().map(name -> "; the real layout is " + name).orElse(""));
  }

  /** Returns the built-in layout that the host has, if it has one. */
  private Optional<String> realLayout() {
    return live.devices().value().stream()
        .flatMap(
            devices ->
                Stream.concat(
                    Stream.of("disabled", "enabled", "balanced"), devices.keySet().stream()))
        .map(name -> new MigRequest(MigRequest.ALL + name))
        .filter(request -> request.isBuiltIn() && drifted(new BuiltInLayout(request)).isEmpty())
        .map(MigRequest::name)
        .findFirst();
  }

  private SortedMap<Integer, String> drifted(Layout layout) {
    // MIG Manager makes its own layouts only for the GPUs that support MIG.
    boolean onlyCapable =
        layout instanceof BuiltInLayout
            && live.cards.stream().anyMatch(card -> card.facts().migMode().isKnown());
    SortedMap<Integer, String> drifted = new TreeMap<>();
    for (LiveGpus.Card card : live.cards) {
      Fact<MigSetup> actual = card.setup();
      if (actual.isKnown() && !(onlyCapable && card.facts().migMode().isAbsent())) {
        layout
            .unmet(card, actual.get())
            .ifPresent(
                wanted ->
                    drifted.put(
                        card.index(),
                        "the host has " + actual.get() + " (the layout has " + wanted + ")"));
      }
    }
    return drifted;
  }

  Optional<Match> resetNeeded() {
    SortedMap<Integer, String> waiting = new TreeMap<>();
    for (LiveGpus.Card card : live.cards) {
      card.facts()
          .migMode()
          .value()
          .filter(mode -> mode.enabled() != mode.enabledAfterReset())
          .ifPresent(
              mode ->
                  waiting.put(
                      card.index(),
                      mode.enabled() ? "MIG is on until a reset" : "MIG is off until a reset"));
    }
    return waiting.isEmpty()
        ? Optional.empty()
        : Match.of(Check.MIG_RESET_NEEDED, Words.ofGpus(waiting));
  }

  Optional<Match> staleLabels() {
    Labeling fresh = relabel();
    List<String> evidence = new ArrayList<>();
    for (String key : comparedKeys(fresh)) {
      String producer = key.startsWith(Signs.NVIDIA) ? "gfd" : "summary";
      Optional<String> value = Optional.ofNullable(fresh.labels().get(key));
      // Replicas come from a config, and show the hardware only in whether they are 0.
      boolean same =
          key.endsWith(Signs.REPLICAS)
              ? signs.noWholeGpu() == value.equals(Optional.of("0"))
              : signs.node.label(key).equals(value);
      if (!same && fresh.statusOf(key, producer) != KeyStatus.UNKNOWN) {
        evidence.add(signs.quote(key) + ", but the host gives " + value.orElse("none"));
      }
    }
    return Match.ofAny(Check.LABELS_STALE, evidence);
  }

  /** Labels the host with the settings that the Node's labels were made with. */
  private Labeling relabel() {
    DevicePluginConfig config = DevicePluginConfig.defaults().withMigStrategy(signs.strategy());
    if (("-" + signs.text(Signs.PRODUCT))
        .endsWith(Signs.SHARED_PRODUCT)) { // Its name may be empty.
      int replicas = (int) Math.max(2, signs.replicas(Signs.GPU));
      config =
          config.withSharing(
              new Sharing(Sharing.Strategy.TIME_SLICING, false, Map.of(Signs.GPU, replicas)));
    }
    Options options = Options.none().with(config);
    return Labeling.of(
        live.features,
        List.of(
            new GfdLabeler().label(live.features, options),
            new SummaryLabeler().label(live.features, options)),
        List.of());
  }

  /** A label that was never written is not stale, unless it counts a profile under GFD. */
  private Set<String> comparedKeys(Labeling fresh) {
    Set<String> keys = new TreeSet<>(List.of(Signs.CAPABLE, LabelKeys.MIG, LabelKeys.COUNT));
    if (!live.severalModels()) {
      keys.addAll(BY_MODEL);
    }
    keys.removeIf(key -> signs.node.label(key).isEmpty());
    signs.labelledMig.stream()
        .filter(resource -> signs.count(resource) > 0)
        .forEach(resource -> keys.add(resource + Signs.COUNT));
    fresh.labels().keySet().stream()
        .filter(key -> signs.gfdRan() && key.startsWith(Signs.MIG) && key.endsWith(Signs.COUNT))
        .forEach(keys::add);
    return keys;
  }
}
