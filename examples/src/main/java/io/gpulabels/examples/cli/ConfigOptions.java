package io.gpulabels.examples.cli;

import io.gpulabels.providers.config.DevicePluginConfig;
import io.gpulabels.providers.config.MigStrategy;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how NVIDIA's device plugin is set up. */
final class ConfigOptions {
  @Option(
      names = "--mig-strategy",
      paramLabel = "STRATEGY",
      description = "none, single or mixed. Beats the config file (default: none).")
  private @Nullable String migStrategy;

  @Option(
      names = "--config-file",
      paramLabel = "FILE",
      description = "The device plugin's config, for MIG and sharing.")
  private @Nullable Path file;

  DevicePluginConfig read() {
    DevicePluginConfig config =
        file == null ? DevicePluginConfig.defaults() : DevicePluginConfig.read(file);
    return migStrategy == null ? config : config.withMigStrategy(MigStrategy.parse(migStrategy));
  }
}
