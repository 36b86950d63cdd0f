package io.gpulabels.providers.internal;

import io.gpulabels.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The one reader of files that users supply. Every failure is a {@link BadInputException}. */
public enum Documents {
  /** JSON of up to 16 MiB. */
  JSON(16),
  /** YAML or JSON of up to 1 MiB, which is all that a ConfigMap holds. */
  YAML(1);

  private final int maxMiB;

  Documents(int maxMiB) {
    this.maxMiB = maxMiB;
  }

  /** Reads a file's one document, or nothing if the file is empty. */
  public Optional<Element> read(Path file) {
    String name = file.toString();
    try (InputStream in = Files.newInputStream(file)) {
      return parse(name, in.readNBytes((maxMiB << 20) + 1));
    } catch (NoSuchFileException e) {
      throw new BadInputException(name, "no such file");
    } catch (AccessDeniedException e) {
      throw new BadInputException(name, "permission denied");
    } catch (IOException e) {
      throw new BadInputException(name, "cannot be read: " + e.getMessage());
    }
  }

  /** Does what {@link #read} does, with {@code name} standing for the file in messages. */
  public Optional<Element> parse(String name, byte[] bytes) {
    if (bytes.length > maxMiB << 20) {
      throw new BadInputException(name, "larger than the limit of " + maxMiB + " MiB");
    }
    List<Element> documents =
        this == JSON ? JsonDocuments.parse(name, bytes) : YamlDocuments.parse(name, bytes);
    if (documents.size() > 1) {
      throw documents.get(1).error("a second document starts here, and only one is allowed");
    }
    return documents.stream().findFirst();
  }
}
