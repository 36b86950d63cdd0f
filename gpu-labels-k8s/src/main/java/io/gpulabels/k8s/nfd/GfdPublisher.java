package io.gpulabels.k8s.nfd;

import io.gpulabels.GpuLabels;
import io.gpulabels.feature.Diagnostic;
import io.gpulabels.k8s.internal.Backoff;
import io.gpulabels.k8s.internal.HostWatch;
import io.gpulabels.k8s.internal.News;
import io.gpulabels.k8s.internal.RuledLabels;
import io.gpulabels.k8s.internal.Ticker;
import io.gpulabels.label.KeyStatus;
import io.gpulabels.label.Labeling;
import io.gpulabels.providers.config.ConfigSource;
import io.gpulabels.providers.config.DevicePluginConfig;
import io.gpulabels.providers.config.GfdSettings;
import io.gpulabels.providers.labelers.GfdLabeler;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Does GPU Feature Discovery's job: publishes exactly its keys for NFD to put on the Node. Unlike
 * GFD, it leaves its output in place when it stops, and keeps the keys that a failed probe leaves
 * undetermined.
 */
public final class GfdPublisher implements AutoCloseable {
  private static final String PRODUCER = new GfdLabeler().name();
  private static final String TIMESTAMP = "nvidia.com/gfd.timestamp";

  private final GpuLabels labels;
  private final ConfigSource config;
  private final Function<DevicePluginConfig, GfdSettings> settings;
  private final FeatureOutput output;
  private final String started = Long.toString(Instant.now().getEpochSecond());
  private final Ticker ticker = new Ticker();
  private final AtomicBoolean refresh = new AtomicBoolean();

  /**
   * Makes a publisher that is not running.
   *
   * @param labels must hold the labeler named {@code gfd}; what others give is not published
   * @param settings gives the interval, and whether to add the timestamp, under a config; {@code
   *     DevicePluginConfig::gfd} unless flags beat the file
   */
  public GfdPublisher(
      GpuLabels labels,
      ConfigSource config,
      Function<DevicePluginConfig, GfdSettings> settings,
      FeatureOutput output) {
    this.labels = labels;
    this.config = config;
    this.settings = settings;
    this.output = output;
  }

  /**
   * Probes and publishes once.
   *
   * @return what the probes and labelers had to say
   * @throws IOException if the output cannot be read or written
   */
  public List<Diagnostic> publishOnce() throws IOException {
    DevicePluginConfig now = config.read(Optional.empty());
    return publish(labels.withOption(now).labelHost(), now);
  }

  /** Publishes from now on, on a thread of its own, when the host or config changes. Call once. */
  public void start() {
    ticker.start("gpu-labels-gfd", new Loop());
  }

  /** Has a running publisher read its config and probe at once. */
  public void refresh() {
    refresh.set(true);
    ticker.wake();
  }

  /** Blocks until a running publisher has stopped. */
  public void await() throws InterruptedException {
    ticker.await();
  }

  /** Stops, and leaves the output as it is. */
  @Override
  public void close() {
    ticker.close();
  }

  private List<Diagnostic> publish(Labeling labeling, DevicePluginConfig under) throws IOException {
    SortedMap<String, String> published = new TreeMap<>(output.read());
    published
        .keySet()
        .removeIf(
            key -> key.equals(TIMESTAMP) || labeling.statusOf(key, PRODUCER) != KeyStatus.UNKNOWN);
    labeling
        .labels()
        .forEach(
            (key, value) -> {
              if (labeling.producerOf(key).orElseThrow().equals(PRODUCER)) {
                published.put(key, value);
              }
            });
    if (!settings.apply(under).noTimestamp()) {
      published.put(TIMESTAMP, started);
    }
    output.write(published);
    return labeling.diagnostics();
  }

  private final class Loop implements Ticker.Step {
    private final HostWatch host =
        new HostWatch(
            new RuledLabels(labels, null), config, settings.andThen(GfdSettings::sleepInterval));
    private final Backoff retry = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30));
    private final News news = new News();
    private HostWatch.@Nullable Reading last;

    @Override
    @SuppressWarnings("ReferenceEquality") // A new probe is a new object, even with equal facts.
    public void run() throws InterruptedException {
      HostWatch.Reading reading =
          host.poll(Optional.empty(), refresh.getAndSet(false)).orElse(null);
      if (reading != null && (reading != last || retry.isDue())) {
        last = reading;
        try {
          news.problems(publish(reading.labels().label(reading.features()), reading.config()));
          retry.succeed();
        } catch (IOException e) {
          news.problems(List.of(String.valueOf(e.getMessage())));
          retry.fail();
        }
      }
    }
  }
}
