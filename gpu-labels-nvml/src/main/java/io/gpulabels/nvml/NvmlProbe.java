package io.gpulabels.nvml;

import io.gpulabels.feature.Features;
import io.gpulabels.feature.Gpu;
import io.gpulabels.nvml.Outcome.Cause;
import io.gpulabels.nvml.Outcome.Failed;
import io.gpulabels.spi.HardwareProbe;
import io.gpulabels.spi.HostFiles;
import io.gpulabels.spi.ProbeContext;
import org.jspecify.annotations.Nullable;

/**
 * Reads NVIDIA's GPUs, MIG devices, NVLink cliques and versions through {@code libnvidia-ml.so.1}.
 *
 * <p>Each pass loads the library, opens it once and closes it, so nothing blocks a MIG change or a
 * driver upgrade, and no failure is remembered. Passes from several threads take turns. A pass that
 * outlasts {@link NvmlOptions#timeout} is abandoned on a daemon thread, and until it returns, later
 * passes report the timeout at once. Named {@code nvml}, with priority -200.
 */
public final class NvmlProbe implements HardwareProbe {
  static final String NAME = "nvml";

  /** Makes a probe. Settings come from {@link NvmlOptions}. */
  public NvmlProbe() {}

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public int priority() {
    return -200;
  }

  @Override
  public Features probe(ProbeContext context) {
    return Findings.of(new Attempts(context).outcome(), context);
  }

  /** Tries libraries until one can be loaded, all within one deadline. */
  private static final class Attempts {
    private final HostFiles files;
    private final NvmlOptions options;
    private final boolean wantsUuid;
    private final long deadline;
    private @Nullable Outcome best;

    Attempts(ProbeContext context) {
      files = context.files();
      options = context.options().get(NvmlOptions.class).orElse(NvmlOptions.defaults());
      wantsUuid = context.wants(Gpu.UUID_FEATURE);
      deadline = System.nanoTime() + options.timeout().toNanos();
    }

    Outcome outcome() {
      String system = System.getProperty("os.name");
      if (!"Linux".equals(system)) {
        return new Failed(Cause.NOT_ASKED, "NVML is read only on Linux, and this is " + system);
      }
      if (options.library().isPresent()) {
        attempt(options.library().get().toString());
      } else {
        LibrarySearch.search(files, this::attempt);
      }
      return best != null
          ? best
          : new Failed(
              Cause.NO_LIBRARY, LibrarySearch.SONAME + " is not " + LibrarySearch.places(files));
    }

    private boolean attempt(String library) {
      Outcome outcome =
          Gate.of(library).run(() -> Session.run(library, wantsUuid), deadline, options.timeout());
      boolean loaded = !(outcome instanceof Failed failed && failed.cause() == Cause.BAD_LIBRARY);
      // The bare name is only a guess, so failing to load it is no news.
      if (loaded || (best == null && !library.equals(LibrarySearch.SONAME))) {
        best = outcome;
      }
      return loaded;
    }
  }
}
