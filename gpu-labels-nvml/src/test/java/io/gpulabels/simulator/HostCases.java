package io.gpulabels.simulator;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The simulated hosts with known answers. Their README gives the format. */
public final class HostCases {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
          .build();

  private static final JsonNode MODELS = resource("models.json");

  private HostCases() {}

  public static List<String> names() throws IOException, URISyntaxException {
    Path code =
        Path.of(HostCases.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (FileSystem jar = Files.isDirectory(code) ? null : FileSystems.newFileSystem(code);
        Stream<Path> files =
            Files.list(
                (jar == null ? code : jar.getPath("/")).resolve("io/gpulabels/simulator/hosts"))) {
      return files
          .map(file -> file.getFileName().toString().replace(".json", ""))
          .sorted()
          .toList();
    }
  }

  public static JsonNode named(String name) {
    return resource("hosts/" + name + ".json");
  }

  /** Parses JSON in which keys need no quotes and strings may have single ones. */
  public static JsonNode json(String text) {
    try {
      return JSON.readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static JsonNode model(String name) {
    return MODELS.required(name);
  }

  private static JsonNode resource(String name) {
    try (InputStream in = HostCases.class.getResourceAsStream(name)) {
      return JSON.readTree(requireNonNull(in, name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
