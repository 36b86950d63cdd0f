package io.gpulabels.examples.cli;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.gpulabels.GpuLabels;
import io.gpulabels.k8s.agent.NodeAgent;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(description = "Keep this host's Node labelled, until stopped. Stopping removes nothing.")
final class AgentCommand implements Callable<Integer> {
  private final Map<String, String> environment;

  @Spec private CommandSpec spec;
  @Mixin private NodeOptions node;
  @Mixin private PolicyOptions policy;
  @Mixin private LabelingOptions labeling;
  @Mixin private ConfigFolderOptions configs;

  @Option(
      names = "--metrics-port",
      paramLabel = "PORT",
      description = "Serve /healthz, /readyz and /metrics on this port (default: off).")
  private @Nullable Integer port;

  @Option(
      names = "--metrics-address",
      paramLabel = "IP",
      description = "Serve them only on this address (default: all).")
  private @Nullable String address;

  AgentCommand(Map<String, String> environment) {
    this.environment = environment;
  }

  @Override
  public Integer call() throws InterruptedException {
    GpuLabels labels = labeling.build(environment, spec.commandLine().getErr());
    try (KubernetesClient client = Clients.open(node.kubeconfig)) {
      NodeAgent.Builder builder =
          NodeAgent.builder(client, labels, node.name)
              .planner(policy.planner(node.owner))
              .config(labeling.config(configs.folder()));
      if (port != null) {
        builder.statusAddress(
            address == null ? new InetSocketAddress(port) : new InetSocketAddress(address, port));
      }
      try (NodeAgent agent = builder.start()) {
        agent.await();
      }
    }
    // Only a signal should end an agent.
    return Exit.PARTIAL;
  }
}
