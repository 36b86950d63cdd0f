package io.gpulabels.examples.cli;

import io.gpulabels.k8s.plan.Planner;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say which Node to write to, and as whom. */
final class NodeOptions {
  @Option(names = "--node", required = true, paramLabel = "NAME", description = "The Node.")
  String name = "";

  @Option(
      names = "--owner",
      paramLabel = "NAME",
      description = "Whom the keys are recorded for (default: ${DEFAULT-VALUE}).")
  String owner = Planner.DEFAULT_OWNER;

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "Instead of KUBECONFIG, ~/.kube/config or the Pod's service account.")
  @Nullable Path kubeconfig;
}
