package io.gpulabels.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the control plane's programs, or installs them from conda-forge. */
final class Binaries {
  private static final List<String> NEEDED =
      List.of("etcd", "kube-apiserver", "kube-scheduler", "kubectl");
  private static final Path CACHE =
      Path.of(System.getProperty("user.home"), ".cache/gpu-labels/kubernetes-1.34");

  private Binaries() {}

  static Map<String, Path> find() throws IOException, InterruptedException {
    Optional<Path> micromamba = find("micromamba");
    String problem = "";
    if (!NEEDED.stream().allMatch(name -> find(name).isPresent()) && micromamba.isPresent()) {
      Process install =
          new ProcessBuilder(
                  micromamba.get().toString(),
                  "create",
                  "--yes",
                  "--quiet",
                  "--prefix",
                  CACHE.toString(),
                  "--override-channels",
                  "--channel",
                  "conda-forge",
                  "kubernetes-server=1.34",
                  "kubernetes-client=1.34",
                  "etcd")
              .redirectErrorStream(true)
              .start();
      String output = new String(install.getInputStream().readAllBytes(), UTF_8);
      problem = install.waitFor() == 0 ? "" : " micromamba failed: " + output;
    }
    Map<String, Path> found = new HashMap<>();
    NEEDED.forEach(name -> find(name).ifPresent(path -> found.put(name, path)));
    if (found.size() < NEEDED.size()) {
      String message =
          "The cluster tests need "
              + NEEDED
              + " on PATH or in KUBEBUILDER_ASSETS, or micromamba to install them."
              + problem;
      if ("true".equals(System.getenv("CI"))) {
        throw new IllegalStateException(message);
      }
      System.err.println("SKIPPED: " + message);
      assumeTrue(false, message);
    }
    return found;
  }

  private static Optional<Path> find(String name) {
    return Stream.of(
            System.getenv("KUBEBUILDER_ASSETS"),
            System.getenv("PATH"),
            CACHE.resolve("bin").toString())
        .filter(Objects::nonNull)
        .flatMap(folders -> Stream.of(folders.split(File.pathSeparator, -1)))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst();
  }
}
