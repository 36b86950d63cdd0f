package io.gpulabels.providers.rules;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A compiled {@link Term}. */
final class TermMatcher {
  private record Test(String element, Check check) {}

  private static final Comparator<Map<String, String>> BY_NAME =
      Comparator.comparing(hit -> hit.getOrDefault("Name", ""));

  final Term term;
  final String feature;
  private final @Nullable List<Test> tests;
  private final @Nullable Check name;

  TermMatcher(Term term) {
    this.term = term;
    feature = term.feature().toLowerCase(Locale.ROOT);
    name = term.name().map(Check::new).orElse(null);
    // NFD's order is random. Here a test that might fail runs only on what passed the others.
    tests =
        term.expressions()
            .map(
                all ->
                    all.entrySet().stream()
                        .map(test -> new Test(test.getKey(), new Check(test.getValue())))
                        .sorted(
                            Comparator.comparing((Test test) -> test.check().mayFail())
                                .thenComparing(Test::element))
                        .toList())
            .orElse(null);
  }

  Stream<String> flaws() {
    return Stream.concat(
            Stream.ofNullable(tests).flatMap(List::stream).map(Test::check),
            Stream.ofNullable(name))
        .flatMap(check -> check.flaw().stream());
  }

  /**
   * Tests the term.
   *
   * @param hits if set, gets the elements that matched, and any doubt of which did makes the
   *     outcome unknown
   */
  Truth test(Inputs inputs, @Nullable List<Map<String, String>> hits) {
    Feature found = inputs.get(feature).orElse(null);
    if (found == null || found.isUnknown()) {
      return found == null ? Truth.NO : Truth.UNKNOWN;
    }
    Truth truth =
        tests == null
            ? Truth.YES
            : either(elements(tests, found, hits), instances(tests, inputs, found, hits), hits);
    if (truth != Truth.NO && name != null) {
      truth = truth.and(names(name, found, hits));
    }
    return found.doubt() == null ? truth : either(truth, Truth.UNKNOWN, hits);
  }

  /** Says what is not known, of a term that came out unknown. */
  String doubt(Inputs inputs) {
    return inputs
        .get(feature)
        .map(Feature::doubt)
        .map(reason -> feature + " is not known: " + reason)
        .orElse("not all of " + feature + " is known");
  }

  private static Truth either(Truth one, Truth other, @Nullable List<?> hits) {
    return hits != null && (one == Truth.UNKNOWN || other == Truth.UNKNOWN)
        ? Truth.UNKNOWN
        : one.or(other);
  }

  private static Truth elements(
      List<Test> tests, Feature feature, @Nullable List<Map<String, String>> hits) {
    Set<String> flags = feature.flags();
    Map<String, String> attributes = feature.attributes();
    Truth all = Truth.of(flags != null || attributes != null);
    List<Map<String, String>> passed = new ArrayList<>();
    for (int i = 0; i < tests.size() && all != Truth.NO; i++) {
      String element = tests.get(i).element();
      Check check = tests.get(i).check();
      boolean byFlag = flags != null && check.holds(flags.contains(element), null);
      Truth byValue = attributes == null ? Truth.NO : Partial.test(attributes, element, check);
      all =
          all.and(
              flags != null && attributes != null && check.deniesPresence()
                  ? byValue.and(Truth.of(byFlag))
                  : byValue.or(Truth.of(byFlag)));
      if (hits != null && byFlag) {
        passed.add(Map.of("Name", element));
      }
      if (hits != null && attributes != null && byValue == Truth.YES) {
        passed.add(Map.of("Name", element, "Value", Objects.toString(attributes.get(element), "")));
      }
    }
    if (hits != null && all == Truth.YES) {
      passed.sort(BY_NAME);
      hits.addAll(passed);
    }
    return all;
  }

  private Truth instances(
      List<Test> tests, Inputs inputs, Feature found, @Nullable List<Map<String, String>> hits) {
    if (found.instances().isEmpty()) {
      return Truth.NO;
    }
    BitSet candidates = new BitSet();
    candidates.set(0, found.instances().size());
    List<Test> rest = new ArrayList<>();
    for (Test test : tests) {
      Optional<Map<String, BitSet>> index =
          test.check().mayFail() ? Optional.empty() : inputs.index(feature, found, test.element());
      index.ifPresentOrElse(
          byValue -> candidates.and(passing(test.check(), byValue)), () -> rest.add(test));
    }
    Truth any = Truth.NO;
    for (int i = candidates.nextSetBit(0); i >= 0; i = candidates.nextSetBit(i + 1)) {
      Map<String, String> instance = found.instances().get(i);
      Truth all = Truth.YES;
      for (int t = 0; t < rest.size() && all != Truth.NO; t++) {
        all = all.and(Partial.test(instance, rest.get(t).element(), rest.get(t).check()));
      }
      any = either(any, all, hits);
      if (hits != null && all == Truth.YES) {
        hits.add(instance);
      }
    }
    return any;
  }

  /** Hundreds of devices have a few values between them, so each value is tested once. */
  private static BitSet passing(Check check, Map<String, BitSet> byValue) {
    BitSet passing = new BitSet();
    if (check.match.op().equals("In")) {
      for (String value : check.match.values()) {
        BitSet instances = byValue.get(value);
        if (instances != null) {
          passing.or(instances);
        }
      }
    } else {
      byValue.forEach(
          (value, instances) -> {
            if (check.holds(value != null, value)) {
              passing.or(instances);
            }
          });
    }
    return passing;
  }

  private static Truth names(
      Check check, Feature feature, @Nullable List<Map<String, String>> hits) {
    Map<String, String> attributes = Objects.requireNonNullElse(feature.attributes(), Map.of());
    List<Map<String, String>> passed = new ArrayList<>();
    for (String flag : Objects.requireNonNullElse(feature.flags(), Set.<String>of())) {
      if (check.holds(true, flag)) {
        passed.add(Map.of("Name", flag));
      }
    }
    Partial.knownOf(attributes)
        .forEach(
            (name, value) -> {
              if (check.holds(true, name)) {
                passed.add(Map.of("Name", name, "Value", value));
              }
            });
    passed.sort(BY_NAME);
    boolean whole = Partial.isWhole(attributes);
    Map<String, Boolean> tested = new HashMap<>();
    for (Map<String, String> instance : feature.instances()) {
      whole &= Partial.isWhole(instance);
      boolean hit = false;
      for (String name : Partial.knownOf(instance).keySet()) {
        hit |= tested.computeIfAbsent(name, absent -> check.holds(true, name));
      }
      if (hit) {
        passed.add(instance);
      }
    }
    if (hits != null) {
      hits.addAll(passed);
    }
    return either(Truth.of(!passed.isEmpty()), whole ? Truth.NO : Truth.UNKNOWN, hits);
  }
}
