package io.gpulabels.k8s.internal;

import io.gpulabels.BadInputException;
import io.gpulabels.GpuLabels;
import io.gpulabels.feature.Features;
import io.gpulabels.providers.config.ConfigSource;
import io.gpulabels.providers.config.DevicePluginConfig;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a host's features fresh without opening NVML more than it must: it probes when cheap signs
 * or the config move, and at an interval besides. Not thread-safe.
 */
public final class HostWatch {
  private static final Duration SETTLE = Duration.ofMillis(150);
  private static final int MAX_SETTLES = 4;

  /** A probe's result, and the plugins with the config that it was made under. */
  public record Reading(GpuLabels labels, DevicePluginConfig config, Features features) {}

  private final Supplier<GpuLabels> plugins;
  private @Nullable GpuLabels probedWith;
  private final ConfigSource source;
  private final Function<DevicePluginConfig, Duration> interval;
  private final Backoff retry = new Backoff(Duration.ofSeconds(2), Duration.ofMinutes(1));
  private final News configNews = new News();
  private @Nullable DevicePluginConfig config;
  private @Nullable Reading reading;
  private Object token = "";
  private long probedAt;

  /** Makes a watch that has not probed yet. */
  public HostWatch(
      Supplier<GpuLabels> plugins,
      ConfigSource source,
      Function<DevicePluginConfig, Duration> interval) {
    this.plugins = plugins;
    this.source = source;
    this.interval = interval;
  }

  /**
   * Returns the latest reading, which is a new object only after a new probe. It is empty until a
   * config has been read, since labels made without it could be wrong.
   *
   * @param chosen the config that the Node names
   * @param force whether to probe in any case
   */
  public Optional<Reading> poll(Optional<String> chosen, boolean force)
      throws InterruptedException {
    readConfig(chosen);
    if (config == null) {
      return Optional.empty();
    }
    GpuLabels labels = plugins.get();
    Object now = labels.changeToken();
    if (force
        || reading == null
        || !reading.config().equals(config)
        || !labels.equals(probedWith)
        || !now.equals(token)
        || retry.isDue()
        || System.nanoTime() - probedAt >= interval.apply(config).toNanos()) {
      token = reading == null || now.equals(token) ? now : settled(labels, now);
      probedWith = labels;
      GpuLabels configured = labels.withOption(config);
      Features features = configured.labelHost().features();
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      reading = new Reading(configured, config, features);
      probedAt = System.nanoTime();
      // Some repairs leave no sign, as when the driver's library is mounted after its module loads.
      if (features.hasFaults()) {
        retry.fail();
      } else {
        retry.succeed();
      }
    }
    return Optional.of(reading);
  }

  private void readConfig(Optional<String> chosen) {
    try {
      config = source.read(chosen);
      configNews.problems(List.of());
    } catch (BadInputException e) {
      configNews.problems(
          List.of(
              e.getMessage()
                  + (config == null
                      ? "; waiting for a config that can be used"
                      : "; keeping the last good config")));
    }
  }

  /** A MIG change takes several steps. Probing among them could block one, or label half of it. */
  private static Object settled(GpuLabels labels, Object first) throws InterruptedException {
    Object latest = first;
    for (int i = 0; i < MAX_SETTLES; i++) {
      Thread.sleep(SETTLE.toMillis());
      Object before = latest;
      latest = labels.changeToken();
      if (latest.equals(before)) {
        break;
      }
    }
    return latest;
  }
}
