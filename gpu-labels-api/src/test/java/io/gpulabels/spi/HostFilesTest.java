package io.gpulabels.spi;

import static org.assertj.core.api.Assertions.assertThat;

import io.gpulabels.feature.Fact;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostFilesTest {
  @TempDir Path scratch;
  private Path root;
  private HostFiles files;

  @BeforeEach
  void layOut() throws IOException {
    root = scratch.resolve("root");
    Files.createDirectories(root.resolve("etc"));
    Files.writeString(
        Files.createDirectories(root.resolve("store/lib")).resolve("file"), "inside\n");
    Files.writeString(
        Files.createDirectories(scratch.resolve("store/lib")).resolve("file"), "outside");
    files = ProbeContext.of(root, Options.none()).files();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/store/lib/file",
        "../store/lib/file",
        "../../store/lib/file",
        "/shortcut/file",
        "/shortcut/../lib/./file"
      })
  void followsLinksWithinTheRoot(String target) throws IOException {
    Files.createSymbolicLink(root.resolve("shortcut"), Path.of("/store/lib"));
    Files.createSymbolicLink(root.resolve("etc/link"), Path.of(target));

    assertThat(files.text("/etc/link")).isEqualTo(Fact.known("inside"));
  }

  @Test
  void neverReachesAFileOutsideTheRoot() throws IOException {
    Files.createSymbolicLink(root.resolve("etc/link"), scratch.resolve("store/lib/file"));

    assertThat(files.text("/etc/link").isAbsent()).isTrue();
    assertThat(files.text("../store/lib/file")).isEqualTo(Fact.known("inside"));
  }

  @Test
  void tellsAbsentFromUnreadable() throws IOException {
    Files.createSymbolicLink(root.resolve("etc/loop"), Path.of("loop"));
    Files.write(root.resolve("etc/huge"), new byte[(1 << 20) + 1]);

    assertThat(files.text("/etc/none").isAbsent()).isTrue();
    assertThat(files.text("/etc/loop").reason()).contains("symbolic links");
    assertThat(files.text("/etc/huge").reason()).contains("1 MiB");
    assertThat(files.text("/store/lib").isUnknown()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 255, 256, 257, 9000})
  void readsFilesOfAnyLengthWhole(int length) throws IOException {
    Files.writeString(root.resolve("etc/text"), "x".repeat(length));

    assertThat(files.text("/etc/text").get()).hasSize(length);
  }
}
