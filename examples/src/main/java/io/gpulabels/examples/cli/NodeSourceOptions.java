package io.gpulabels.examples.cli;

import io.gpulabels.node.NodeSource;
import io.gpulabels.node.NodeView.Detail;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where Nodes come from. */
final class NodeSourceOptions {
  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = NodeInput.FILE_HELP)
  private @Nullable Path file;

  @Option(names = "--kubeconfig", paramLabel = "FILE", description = NodeInput.KUBECONFIG_HELP)
  private @Nullable Path kubeconfig;

  boolean isSet() {
    return file != null || kubeconfig != null;
  }

  NodeInput input() {
    return new NodeInput(file, kubeconfig);
  }

  NodeSource source() {
    return input().all(Detail.BASIC);
  }
}
