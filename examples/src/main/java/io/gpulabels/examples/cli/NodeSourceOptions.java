package io.gpulabels.examples.cli;

import io.gpulabels.node.NodeSource;
import io.gpulabels.providers.nodes.NodeFiles;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where Nodes come from. */
final class NodeSourceOptions {
  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description =
          "What 'kubectl get nodes' prints as JSON or YAML, or an AICR snapshot; - for standard input. Without it, the cluster is asked.")
  private @Nullable Path file;

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "Instead of KUBECONFIG or ~/.kube/config.")
  private @Nullable Path kubeconfig;

  NodeSource source() {
    if (file == null) {
      return Clients.nodes(kubeconfig);
    }
    return file.toString().equals("-")
        ? NodeFiles.of("standard input", System.in)
        : NodeFiles.of(file);
  }
}
