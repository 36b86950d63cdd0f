package io.gpulabels.k8s.fleet;

import static io.gpulabels.cluster.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.gpulabels.GpuLabels;
import io.gpulabels.cluster.Cluster;
import io.gpulabels.k8s.internal.FindingReporter;
import io.gpulabels.k8s.internal.MetricsText;
import io.gpulabels.k8s.plan.Planner;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class OfficeTest {
  @Test
  void reportsALastingFindingOnceAndLeavesTheRequestAlone() throws Exception {
    Cluster cluster = Cluster.shared();
    String node = cluster.newNode();
    cluster.patch(
        node,
        "{metadata: {labels: {'nvidia.com/gpu.present': 'true', 'nvidia.com/mig.config': 'all-1g.5gb'}}}");
    GpuLabels labels = GpuLabels.builder().build();
    AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
    try (KubernetesClient client = cluster.client("admin");
        Office office =
            new Office(client, Planner.forOwner("office"), labels, 2, status -> {}, now::get)) {
      eventually()
          .until(
              () -> {
                now.updateAndGet(time -> time.plus(FindingReporter.LASTING));
                office.tick(labels);
                return office
                        .addTo(new MetricsText())
                        .toString()
                        .contains("code=\"mig-config-unmanaged\"")
                    && !events(client, node).isEmpty();
              });
      now.updateAndGet(time -> time.plus(FindingReporter.LASTING));
      office.tick(labels);

      assertThat(events(client, node)).containsExactly(1);
      assertThat(cluster.labels(node)).containsEntry("nvidia.com/mig.config", "all-1g.5gb");
    }
  }

  private static List<Integer> events(KubernetesClient client, String node) {
    return client
        .v1()
        .events()
        .inNamespace("default")
        .withField("involvedObject.name", node)
        .list()
        .getItems()
        .stream()
        .map(event -> event.getCount())
        .toList();
  }
}
