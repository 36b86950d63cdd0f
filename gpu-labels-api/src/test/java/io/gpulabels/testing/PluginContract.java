package io.gpulabels.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gpulabels.label.Label;
import io.gpulabels.spi.Plugin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What every plugin promises. Extend {@link LabelerContract} or {@link HardwareProbeContract}. */
public abstract class PluginContract {
  private static final int THREADS = 4;

  PluginContract() {}

  abstract Plugin plugin();

  @Test
  public final void hasOneLegalName() {
    String name = plugin().name();

    assertTrue(!name.isEmpty() && Label.isLegalValue(name), "not a legal label value: " + name);
    assertEquals(name, plugin().name());
  }

  /** Returns the results of running {@code work} on several threads at once. */
  static <T> List<T> concurrently(Callable<T> work)
      throws InterruptedException, ExecutionException {
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      List<T> results = new ArrayList<>();
      for (Future<T> result : pool.invokeAll(Collections.nCopies(THREADS * 4, work))) {
        results.add(result.get());
      }
      return results;
    } finally {
      pool.shutdownNow();
    }
  }
}
