package io.gpulabels.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gpulabels.feature.Features;
import io.gpulabels.label.Key;
import io.gpulabels.label.KeyStatus;
import io.gpulabels.label.LabelerOutput;
import io.gpulabels.label.Labeling;
import io.gpulabels.spi.Labeler;
import io.gpulabels.spi.Options;
import io.gpulabels.spi.Plugin;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The tests that every {@link Labeler} must pass. Extend it in a JUnit 5 test. */
public abstract class LabelerContract extends PluginContract {
  private static final int MACHINES = 300;

  /** Returns a new labeler. */
  protected abstract Labeler labeler();

  /** Returns a machine that the labeler gives a label or taint. The default has one H100. */
  protected Features labelledMachine() {
    return Machines.oneH100();
  }

  /** Returns the settings to test with. */
  protected Options options() {
    return Options.none();
  }

  @Override
  final Plugin plugin() {
    return labeler();
  }

  @Test
  public final void signsItsOutput() {
    assertEquals(labeler().name(), labeler().label(labelledMachine(), options()).producer());
  }

  @Test
  public final void givesEveryThreadTheSameAnswer() throws Exception {
    Labeler labeler = labeler();
    Map<Key, String> alone = said(labeler, labelledMachine());

    for (Map<Key, String> answer : concurrently(() -> said(labeler, labelledMachine()))) {
      assertEquals(alone, answer);
    }
  }

  /** A failed probe must not take a label off a Node. */
  @Test
  public final void callsNothingGoneWhenNothingIsKnown() {
    LabelerOutput before = labeler().label(labelledMachine(), options());
    Features nothing = Features.builder().build();
    Labeling after = Labeling.of(nothing, List.of(labeler().label(nothing, options())), List.of());

    assertFalse(before.values().isEmpty(), "override labelledMachine()");
    for (Key key : before.values().keySet()) {
      assertTrue(
          after.statusOf(key, before.producer()) != KeyStatus.GONE, key + " must be undetermined");
    }
  }

  /** An illegal label throws, so this also shows that output is legal whatever the names. */
  @Test
  public final void copesWithAnyMachineInAnyDeviceOrder() {
    Labeler labeler = labeler();
    for (int seed = 0; seed < MACHINES; seed++) {
      assertEquals(
          said(labeler, Machines.random(seed, 0)),
          said(labeler, Machines.random(seed, 1)),
          "seed " + seed);
    }
  }

  private Map<Key, String> said(Labeler labeler, Features features) {
    return labeler.label(features, options()).values();
  }
}
