package io.gpulabels.providers.config;

import io.gpulabels.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Where a long-running labeler gets the device plugin's config. It is asked often, and afresh. */
@FunctionalInterface
public interface ConfigSource {
  /** The Node label that picks one of several configs. */
  String LABEL = "nvidia.com/device-plugin.config";

  /**
   * Returns the config as it is now.
   *
   * @param chosen the value of the Node's {@link #LABEL}, if it has one
   * @throws BadInputException if it cannot be used
   */
  DevicePluginConfig read(Optional<String> chosen);

  /** Returns a source that reads one file, whatever the Node says. */
  static ConfigSource file(Path file) {
    return chosen -> DevicePluginConfig.read(file);
  }

  /**
   * Returns a source that picks a file from a mounted ConfigMap as the device plugin does: the one
   * that the Node names; else {@code fallback}; else the one named {@code default}; else the only
   * one. Failing all of those, it gives the defaults.
   */
  static ConfigSource folder(Path folder, Optional<String> fallback) {
    return chosen -> {
      List<String> names = configNames(folder);
      Optional<String> name =
          chosen
              .filter(value -> !value.isEmpty())
              .or(() -> fallback)
              .or(
                  () ->
                      names.stream()
                          .filter(one -> one.equals("default") || names.size() == 1)
                          .findFirst());
      if (name.isPresent() && !names.contains(name.get())) {
        throw new BadInputException(
            folder.toString(), "no config is named " + name.get() + " among " + names);
      }
      return name.map(folder::resolve)
          .map(DevicePluginConfig::read)
          .orElse(DevicePluginConfig.defaults());
    };
  }

  /** Returns this source with a change made to each config, as by a flag that beats the file. */
  default ConfigSource then(UnaryOperator<DevicePluginConfig> change) {
    return chosen -> change.apply(read(chosen));
  }

  private static List<String> configNames(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> String.valueOf(file.getFileName()))
          .filter(name -> !name.startsWith("."))
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException e) {
      throw new BadInputException(folder.toString(), "not a folder that can be read");
    }
  }
}
