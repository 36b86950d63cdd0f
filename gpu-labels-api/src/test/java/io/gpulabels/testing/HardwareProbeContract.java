package io.gpulabels.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.gpulabels.feature.Fact;
import io.gpulabels.feature.Features;
import io.gpulabels.spi.HardwareProbe;
import io.gpulabels.spi.Options;
import io.gpulabels.spi.Plugin;
import io.gpulabels.spi.ProbeContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tests that every {@link HardwareProbe} must pass. Extend it in a JUnit 5 test. */
public abstract class HardwareProbeContract extends PluginContract {
  @TempDir Path root;

  /** Returns a new probe. */
  protected abstract HardwareProbe probe();

  /** Writes, under {@code root}, the files of a host on which the probe finds something. */
  protected abstract void layOutHost(Path root) throws IOException;

  @Override
  final Plugin plugin() {
    return probe();
  }

  @Test
  public final void takesAnEmptyRootAsNoProofThatThereIsNoGpu() {
    Features features = probe().probe(context());

    assertEquals(List.of(), features.gpus(), "it must read only under the root");
    assertFalse(features.gpuCount().isKnown());
  }

  @Test
  public final void readsAfreshOnEveryPass() throws IOException {
    HardwareProbe probe = probe();
    Features before = probe.probe(context());

    layOutHost(root);

    assertNotEquals(before, probe.probe(context()));
  }

  @Test
  public final void keepsItsChangeTokenWhileNothingChanges() throws IOException {
    layOutHost(root);
    HardwareProbe probe = probe();
    Object token = probe.changeToken(context());

    probe.probe(context());

    assertEquals(token, probe.changeToken(context()));
  }

  @Test
  public final void givesEveryThreadTheSameAnswer() throws Exception {
    layOutHost(root);
    HardwareProbe probe = probe();
    Features alone = probe.probe(context());

    for (Features features : concurrently(() -> probe.probe(context()))) {
      assertEquals(alone, features);
    }
  }

  @Test
  public final void reportsDamagedFilesWithoutThrowing() throws IOException {
    layOutHost(root);
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file :
          files.filter(path -> Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)).toList()) {
        Files.delete(file);
        Files.write(file, new byte[] {0, -1, '\n', '='});
      }
    }

    assertNotEquals(
        Fact.known(0), probe().probe(context()).gpuCount(), "damage is no proof of absence");
  }

  private ProbeContext context() {
    return ProbeContext.of(root, Options.none());
  }
}
