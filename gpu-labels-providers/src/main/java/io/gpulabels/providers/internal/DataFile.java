package io.gpulabels.providers.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Reads the tables of facts that ship in this module. */
public final class DataFile {
  private DataFile() {}

  /**
   * Returns the rows of a resource beside {@code owner}. Cells are set apart by {@code |}; blank
   * lines and those that start with {@code #} are skipped.
   */
  public static List<List<String>> rows(Class<?> owner, String name) {
    List<List<String>> rows = new ArrayList<>();
    for (String line : new String(bytes(owner, name), UTF_8).split("\n", -1)) {
      if (!line.isBlank() && !line.startsWith("#")) {
        List<String> cells = new ArrayList<>();
        for (String cell : line.split("\\|", -1)) {
          cells.add(cell.strip());
        }
        rows.add(List.copyOf(cells));
      }
    }
    return List.copyOf(rows);
  }

  /** Returns the words of a cell. */
  public static List<String> words(String cell) {
    return cell.isEmpty() ? List.of() : List.of(cell.split(" ", -1));
  }

  /** Returns a resource beside {@code owner}. */
  public static byte[] bytes(Class<?> owner, String name) {
    try (InputStream in = owner.getResourceAsStream(name)) {
      return requireNonNull(in, name).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
