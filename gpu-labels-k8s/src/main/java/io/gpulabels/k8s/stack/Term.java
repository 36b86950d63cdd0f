package io.gpulabels.k8s.stack;

import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.processing.event.rate.LinearRateLimiter;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** The Operator SDK at work, for as long as this process leads. */
final class Term implements AutoCloseable {
  private static final Duration FIRST_LIST = Duration.ofSeconds(5);
  private static final int PASSES_A_SECOND = 10;

  private final ExecutorService passes =
      Executors.newSingleThreadExecutor(work -> new Thread(work, "gpu-labels-stack-pass"));
  private final Operator operator;
  private volatile boolean broken;

  /** Starts the SDK. It must not be interrupted meanwhile, or it leaves an informer running. */
  Term(Settings settings) {
    operator =
        new Operator(
            sdk ->
                sdk.withKubernetesClient(settings.client())
                    .withCloseClientOnStop(false)
                    .withExecutorService(passes)
                    .withUseSSAToPatchPrimaryResource(false)
                    .withStopOnInformerErrorDuringStartup(false)
                    .withCacheSyncTimeout(FIRST_LIST)
                    // The default handler exits the JVM.
                    .withInformerStoppedHandler((informer, cause) -> broken = true));
    operator.register(
        new GpuReconciler(settings),
        controller ->
            controller
                .withFinalizer(Gpu.FINALIZER)
                // Passes never throw, so this is for writing the finalizer.
                .withRetry(
                    new GenericRetry()
                        .withoutMaxAttempts()
                        .setMaxInterval(settings.interval().toMillis()))
                .withRateLimiter(new LinearRateLimiter(Duration.ofSeconds(1), PASSES_A_SECOND)));
    operator.start();
  }

  /** Returns whether it has stopped seeing the resource, and needs replacing. */
  boolean isBroken() {
    return broken;
  }

  /** Interrupts a pass, which kills its Helm, and waits for it. */
  @Override
  public void close() {
    boolean interrupted = Thread.interrupted();
    passes.shutdownNow();
    operator.stop();
    // The SDK forgets this one.
    operator
        .getConfigurationService()
        .getExecutorServiceManager()
        .scheduledExecutorService()
        .shutdownNow();
    while (!passes.isTerminated()) {
      try {
        passes.awaitTermination(1, TimeUnit.MINUTES);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
