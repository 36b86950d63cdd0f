package io.gpulabels.providers.rules;

import io.gpulabels.BadInputException;
import io.gpulabels.providers.internal.Documents;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Follows rule files by their size, time and identity. */
final class RuleFiles implements RuleSource {
  private static final Pattern NAME = Pattern.compile("(?i)[^.].*\\.(ya?ml|json)");
  private static final long SETTLE_NANOS = 300_000_000;

  private final List<Path> paths;
  private RuleSet rules;
  private List<Object> loaded;
  private List<Object> seen;
  private long seenAt;

  RuleFiles(List<Path> paths) {
    this.paths = List.copyOf(paths);
    loaded = stamps();
    seen = loaded;
    rules = RuleSet.join(paths.stream().map(RuleSet::read).toList());
  }

  /** A file that is being saved is empty for a moment, so a change counts once it has stood. */
  @Override
  public RuleSet current() {
    List<Object> now = stamps();
    if (!now.equals(seen)) {
      seen = now;
      seenAt = System.nanoTime();
    } else if (!now.equals(loaded) && System.nanoTime() - seenAt >= SETTLE_NANOS) {
      RuleSet read =
          RuleSet.join(
              paths.stream()
                  .map(
                      path ->
                          orUnavailable(
                              () ->
                                  RuleSet.join(
                                      in(path).stream()
                                          .map(file -> orUnavailable(() -> read(file)))
                                          .toList())))
                  .toList());
      if (now.equals(stamps())) {
        loaded = now;
        rules = read;
      }
    }
    return rules;
  }

  static RuleSet read(Path file) {
    return RuleSet.parse(file.toString(), Documents.JSON.textWithinLimit(file));
  }

  static List<Path> in(Path path) {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> files = Files.list(path)) {
      return files
          .filter(
              file ->
                  NAME.matcher(String.valueOf(file.getFileName())).matches()
                      && !Files.isDirectory(file))
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException e) {
      throw new BadInputException(path.toString(), "not a folder that can be read");
    }
  }

  private static RuleSet orUnavailable(Supplier<RuleSet> read) {
    try {
      return read.get();
    } catch (BadInputException e) {
      return RuleSet.unavailable(String.valueOf(e.getMessage()));
    }
  }

  private List<Object> stamps() {
    List<Object> stamps = new ArrayList<>();
    for (Path path : paths) {
      try {
        in(path).forEach(file -> stamps.add(stamp(file)));
      } catch (BadInputException e) {
        stamps.add(path);
      }
    }
    return stamps;
  }

  private static Object stamp(Path file) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return Arrays.asList(
          file,
          attributes.fileKey(),
          attributes.size(),
          attributes.lastModifiedTime(),
          Files.isReadable(file));
    } catch (IOException e) {
      return file;
    }
  }
}
