package io.gpulabels.examples.stack;

import static io.gpulabels.cluster.Cluster.eventually;
import static io.gpulabels.examples.stack.Stage.CHART;
import static io.gpulabels.examples.stack.Stage.NAMESPACE;
import static io.gpulabels.examples.stack.Stage.patch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.gpulabels.GpuLabels;
import io.gpulabels.examples.Jvm;
import io.gpulabels.k8s.stack.GpuStack;
import io.gpulabels.providers.stack.StackPlanner;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The controller on a real API server, with real Helm, and only the rights of its manifests. */
class GpuStackTest {
  private static final StackPlanner PLANNER = StackPlanner.of(GpuLabels.builder().build());
  private static final String GARDEN_LINUX = "Garden Linux 1877.4";
  private static final String PLAIN = "containers: [{name: 'c', image: 'i'}]";

  private static Stage stage;
  private static KubernetesClient client;

  @TempDir Path folder;
  private final List<GpuStack> started = new ArrayList<>();

  @BeforeAll
  static void deploy() throws Exception {
    stage = new Stage();
    stage.clear();
    Config config = Config.fromKubeconfig(stage.kubeconfig.toFile());
    client = new KubernetesClientBuilder().withConfig(config).build();
  }

  @AfterEach
  void clear() {
    started.forEach(GpuStack::close);
    stage.clear();
  }

  @AfterAll
  static void closeClient() {
    if (client != null) {
      client.close();
    }
  }

  private GpuStack start() {
    return start(builder -> builder.chart(CHART));
  }

  private GpuStack start(Consumer<GpuStack.Builder> settings) {
    GpuStack.Builder builder =
        GpuStack.builder(client, PLANNER).helm(stage.helm).interval(Duration.ofMillis(150));
    settings.accept(builder);
    started.add(builder.start());
    return started.get(started.size() - 1);
  }

  private static void install() {
    stage.gpuNode(GARDEN_LINUX);
    stage.createGpu("{}");
    stage.await("HelmInstalled True Installed");
  }

  private static void becomeReady() {
    stage.driverPods(1);
    stage.policyReady("Reconciled");
    stage.await("Ready True Ready");
  }

  private static String policyVersion() {
    return stage.json(stage.policy()).at("/spec/driver/version").asText();
  }

  @Test
  void theCommandFollowsTheResourceFromNoNodeToRemoval() throws Exception {
    Path log = folder.resolve("log");
    Process command =
        Jvm.command(
            log, "stack", "--chart", CHART, "--helm", stage.helm, "--kubeconfig", stage.kubeconfig);
    try {
      stage.cluster.kubectl("", "apply", "-f", "deploy/gpu.yaml");
      stage.await("Ready Unknown Waiting", "no node is known to have NVIDIA GPUs");
      assertThat(stage.namespace().get()).isNull();

      String node = stage.gpuNode(GARDEN_LINUX);
      stage.await("HelmInstalled True Installed", "v1.0.0");
      assertThat(stage.json(stage.policy()).at("/spec/driver/usePrecompiled").asBoolean()).isTrue();
      assertThat(
              stage
                  .admin
                  .apps()
                  .daemonSets()
                  .inNamespace(NAMESPACE)
                  .withName("driver")
                  .get()
                  .getSpec()
                  .getTemplate()
                  .getSpec()
                  .getTolerations())
          .extracting("key")
          .contains("gpulabels.io/model", "gpulabels.io/not-ready", "nvidia.com/gpu");

      stage.driverPods(1);
      stage.policyReady("NoGPUNodes");
      stage.await("Ready Unknown Waiting", "NoGPUNodes");
      becomeReady();
      assertThat(stage.cluster.kubectl("", "get", "gpu"))
          .matches(
              "NAME +READY +REASON +DRIVER VERSION +NODES READY +AGE\ngpu +True +Ready +590 +1 +\\w+");
      assertThat(stage.json(stage.gpu()).at("/status/operatorVersion").asText())
          .isEqualTo("v1.0.0");

      patch(stage.gpu(), "{spec: {driver: {version: '580.126.20'}}}");
      stage.await("Ready Unknown Progressing", "not all are up to date");
      becomeReady();
      assertThat(stage.json(stage.gpu()).at("/status/driver/version").asText())
          .isEqualTo("580.126.20");

      Path plan = folder.resolve("plan");
      assertThat(Jvm.command(plan, "stack", "plan", "--kubeconfig", stage.kubeconfig).waitFor())
          .isZero();
      assertThat(plan).content().contains("Passed", "version: \"580.126.20\"");

      stage.admin.nodes().withName(node).delete();
      stage.await("Ready Unknown Waiting", "no node is known");
      assertThat(stage.json(stage.gpu()).get("status").has("driver")).isFalse();
      assertThat(stage.revisions()).containsExactly("1 superseded", "2 deployed");

      stage.gpu().delete();
      stage.awaitGone();
      assertThat(stage.revisions()).isEmpty();
      assertThat(stage.policy().get()).isNull();
      assertThat(stage.namespace().get().isMarkedForDeletion()).isTrue();
    } finally {
      command.destroy();
      command.waitFor();
    }
    assertThat(lease().get().getSpec().getHolderIdentity()).isNullOrEmpty();
    assertThat(Files.readString(log)).contains("Ready=True").doesNotContain("WARN", "\tat ");
  }

  @Test
  void writesNothingWhileNothingChangesEvenAfterARestart() throws IOException {
    GpuStack first = start();
    install();
    becomeReady();
    stage.awaitPasses();
    long writes = stage.requests("verb=\"PATCH\"");

    stage.awaitPasses();
    first.close();
    start();
    stage.awaitPasses();

    assertThat(stage.requests("verb=\"PATCH\"")).isPositive().isEqualTo(writes);
    assertThat(stage.revisions()).containsExactly("1 deployed");

    stage.helm(
        folder, "upgrade", "gpu-operator", CHART, "--no-hooks", "--set-string=driver.version=1");
    eventually().until(() -> stage.revisions().contains("3 deployed"));
    assertThat(policyVersion()).isEqualTo("590");
  }

  @Test
  void reportsAFailedUpgradeAndUndoesItsHalf() {
    start(builder -> builder.chart(CHART).interval(Duration.ofMinutes(10)));
    install();
    becomeReady();

    patch(stage.gpu(), "{spec: {values: {refuse: true}}}");
    stage.await("Ready False Failed", "the chart refuses these values");
    assertThat(stage.revisions()).containsExactly("1 deployed");

    patch(
        stage.gpu(),
        "{spec: {driver: {version: '570'}, values: {refuse: null, minReadySeconds: -1}}}");
    stage.await("Ready False Failed", "minReadySeconds");
    assertThat(stage.json(stage.gpu()).get("status").has("driver")).isFalse();
    assertThat(policyVersion()).isEqualTo("570");
    stage.gpuNode(GARDEN_LINUX);
    stage.await("Preflight True Passed", "2 GPU node(s)");
    assertThat(stage.revisions()).containsExactly("1 deployed", "2 failed");

    patch(stage.gpu(), "{spec: {driver: null, values: null}}");
    stage.await(
        "Ready Unknown Progressing", "1/1 driver Pods are ready, but there are 2 GPU nodes");
    assertThat(policyVersion()).isEqualTo("590");

    patch(stage.gpu(), "{spec: {driver: {version: 'a b'}}}");
    stage.await("Ready False Failed", "spec.driver.version must be an image tag");
    stage.gpu().delete();
    stage.awaitGone();
  }

  @Test
  @SuppressWarnings("try") // A stall works by being open.
  void finishesAnInstallAndAnUpgradeThatWereCutShort() throws IOException {
    stage.gpuNode(GARDEN_LINUX);
    try (Stall stall = new Stall(stage);
        GpuStack first = start()) {
      stage.createGpu("{}");
      eventually().until(() -> stage.revisions().contains("1 pending-install"));
      stage.await("Ready Unknown Installing");
    }
    assertThat(stage.revisions()).containsExactly("1 pending-install");

    GpuStack second = start();
    stage.await("HelmInstalled True Installed");
    assertThat(stage.revisions()).containsExactly("1 deployed");
    String uid = stage.policy().get().getMetadata().getUid();

    try (Stall stall = new Stall(stage);
        second) {
      patch(stage.gpu(), "{spec: {values: {note: 'new'}}}");
      eventually().until(() -> stage.revisions().contains("2 pending-upgrade"));
    }
    // The values of revision 1 again, which the cluster may no longer have.
    patch(stage.gpu(), "{spec: {values: null}}");
    start();
    stage.await("HelmInstalled True Installed");
    assertThat(stage.revisions()).containsExactly("1 superseded", "2 deployed");
    assertThat(stage.policy().get().getMetadata().getUid()).isEqualTo(uid);
  }

  @Test
  @SuppressWarnings("try") // A stall works by being open.
  void waitsForAPersonsHelmAndFinishesARemovalThatWasCutShort() throws Exception {
    GpuStack first = start();
    install();
    FutureTask<Object> person =
        new FutureTask<>(
            () -> {
              stage.helm(folder, "upgrade", "gpu-operator", CHART, "--no-hooks", "--set=note=mine");
              return "done";
            });
    try (Stall stall = new Stall(stage)) {
      new Thread(person).start();
      stage.await("HelmInstalled Unknown Waiting", "another run of Helm");
    }
    person.get();
    eventually().until(() -> stage.revisions().contains("3 deployed"));

    try (Stall stall = new Stall(stage);
        first) {
      stage.gpu().delete();
      eventually().until(() -> stage.revisions().contains("3 uninstalling"));
    }
    stage.create(
        "{apiVersion: 'v1', kind: 'Secret', metadata: {namespace: 'gpu-operator', name: 'neighbour',"
            + " labels: {owner: 'helm', name: 'neighbour'}}}");
    start();
    stage.awaitGone();
    assertThat(stage.revisions()).isEmpty();
    assertThat(stage.policy().get()).isNull();
    assertThat(stage.namespace().get().isMarkedForDeletion()).isFalse();
  }

  @Test
  void upgradesToAnotherChartWithItsCrdsAndKeepsTextAsText() throws IOException {
    Path chart = folder.resolve("chart");
    try (Stream<Path> files = Files.walk(CHART)) {
      for (Path file : files.toList()) {
        Files.copy(file, chart.resolve(CHART.relativize(file)));
      }
    }
    GpuStack first = start(builder -> builder.chart(chart));
    install();
    first.close();
    for (Path file :
        List.of(chart.resolve("Chart.yaml"), chart.resolve("crds/clusterpolicies.yaml"))) {
      Files.writeString(
          file, Files.readString(file).replace("v1.0.0", "v2.0.0").replace("first", "second"));
    }
    stage.helm(folder, "package", chart, "--destination", folder);
    var crds = stage.admin.apiextensions().v1().customResourceDefinitions();

    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, null)) {
      start(builder -> builder.chart(loader, "gpu-operator-v2.0.0.tgz"));
      stage.await("HelmInstalled True Installed", "v2.0.0");
      assertThat(
              stage
                  .json(crds.withName("clusterpolicies.nvidia.com"))
                  .findValuesAsText("description"))
          .containsExactly("second");
      assertThat(crds.withName("features.nfd.example.com").get()).isNull();

      String note = "no\n#: {{ .Release.Name }}, a=b \"é😀\" --force";
      stage
          .gpu()
          .edit(
              gpu -> {
                gpu.setAdditionalProperty(
                    "spec", Map.of("values", Map.of("note", note, "nfd", Map.of("enabled", true))));
                return gpu;
              });
      stage.await("HelmInstalled True Installed");
      assertThat(
              stage.admin.configMaps().inNamespace(NAMESPACE).withName("settings").get().getData())
          .containsEntry("note", note);
      assertThat(crds.withName("features.nfd.example.com").get()).isNotNull();
    }
  }

  @Test
  void showsWhyADriverIsStuck() {
    start();
    install();
    stage.driverPods(0);
    Resource<?> pod = stage.pod(NAMESPACE, "driver-1", "app: 'nvidia-driver-daemonset'", PLAIN);
    patch(
        pod,
        "{status: {containerStatuses: [{name: 'c', image: 'i', imageID: '', ready: false, restartCount: 0,"
            + " state: {waiting: {reason: 'ImagePullBackOff', message: 'no such tag'}}}]}}");
    stage.await(
        "Ready Unknown Progressing",
        "0/1",
        "driver-1 on somewhere",
        "ImagePullBackOff: no such tag");

    patch(
        pod,
        "{status: {conditions: [{type: 'Ready', status: 'False', lastTransitionTime: '2020-01-01T00:00:00Z'}]}}");
    stage.await("Ready False ImagePullBackOff", "no such tag");

    Runnable restore = withhold("daemonsets");
    try {
      stage.await("DriverReady False ReadError", "forbidden");
    } finally {
      restore.run();
    }
  }

  @Test
  void deletionWaitsForEveryKindOfGpuUserAndWhenItCannotTell() {
    start();
    install();
    becomeReady();
    String limits = "[{name: '%s', image: 'i', resources: {limits: {'nvidia.com/%s': '1'}}}]";
    String gpu = "containers: " + limits.formatted("c", "gpu");
    Resource<?> whole = stage.pod("default", "whole", "", gpu);
    stage.pod(
        "default", "mig", "", PLAIN + ", initContainers: " + limits.formatted("i", "mig-1g.10gb"));
    claimingPod("dra", "gpu.nvidia.com");
    stage.pod(
        "default",
        "lost",
        "",
        PLAIN + ", resourceClaims: [{name: 'a', resourceClaimName: 'absent'}]");
    stage.pod(NAMESPACE, "guest", "", gpu);
    // These hold nothing up.
    claimingPod("nic", "net.example.com");
    stage.pod(NAMESPACE, "validator", "app: 'nvidia-device-plugin-validator'", gpu);
    patch(stage.pod("default", "done", "", gpu), "{status: {phase: 'Succeeded'}}");
    whole.delete(); // With no kubelet, it goes on terminating.

    stage.gpu().delete();
    stage.await(
        "WorkloadProtection False ActiveGPUWorkloads",
        "default/dra (claim dra holds a GPU), default/lost (claim absent cannot be read),"
            + " default/mig (nvidia.com/mig-1g.10gb), default/whole (nvidia.com/gpu),"
            + " gpu-operator/guest (nvidia.com/gpu)");
    stage.await("Ready Unknown Uninstalling", "default/whole");

    Runnable restore = withhold("pods");
    try {
      stage.await("WorkloadProtection False ReadError", "forbidden");
      for (String name : List.of("whole", "mig", "dra", "lost")) {
        stage.admin.pods().inNamespace("default").withName(name).withGracePeriod(0).delete();
      }
      stage.admin.pods().inNamespace(NAMESPACE).withName("guest").withGracePeriod(0).delete();
      stage.awaitPasses();
      assertThat(stage.revisions()).containsExactly("1 deployed");
    } finally {
      restore.run();
    }
    stage.awaitGone();
    assertThat(stage.revisions()).isEmpty();

    stage.createGpu("{}");
    stage.await("HelmInstalled Unknown Waiting", "still being deleted");
    stage.finishNamespace();
    stage.await("HelmInstalled True Installed");
  }

  @Test
  void leavesSomeoneElsesReleaseAloneUntilAskedToAdoptIt() throws IOException {
    stage.helm(
        folder, "install", "gpu-operator", CHART, "--create-namespace", "--server-side=false");
    stage.gpuNode(GARDEN_LINUX);
    start();
    stage.createGpu("{}");
    stage.await("Ready False NotOwned", "spec.adopt");
    stage.gpu().delete();
    stage.awaitGone();
    assertThat(stage.revisions()).containsExactly("1 deployed");
    assertThat(stage.namespace().get().isMarkedForDeletion()).isFalse();

    stage.createGpu("{adopt: true}");
    stage.await("HelmInstalled True Installed");
    assertThat(policyVersion()).isEqualTo("590");
    patch(stage.gpu(), "{spec: {adopt: null}}");
    stage.await("HelmInstalled True Installed");
    stage.gpu().delete();
    stage.awaitGone();
    assertThat(stage.revisions()).isEmpty();
    assertThat(stage.namespace().get().isMarkedForDeletion()).isTrue();
  }

  @Test
  void yieldsToAnotherOperatorAndKeepsSomeoneElsesNamespace() throws IOException {
    stage.cluster.kubectl("", "apply", "--server-side", "--force-conflicts", "-f", CHART + "/crds");
    eventually()
        .ignoreExceptions()
        .untilAsserted(
            () ->
                stage.create(
                    "{apiVersion: 'nvidia.com/v1', kind: 'ClusterPolicy', metadata: {name: 'cluster-policy'}}"));
    stage.createNamespace();
    String version = stage.namespace().get().getMetadata().getResourceVersion();
    stage.gpuNode(GARDEN_LINUX);
    start();
    stage.createGpu("{}");
    stage.await("Ready False NotOwned", "Remove that GPU Operator first");

    stage.policy().delete();
    stage.await("HelmInstalled True Installed");
    stage.gpu().delete();
    stage.awaitGone();

    assertThat(stage.revisions()).isEmpty();
    assertThat(stage.namespace().get().getMetadata().getResourceVersion()).isEqualTo(version);
  }

  @Test
  void saysHowToSupplyAChartOrHelm() {
    stage.createGpu("{operatorVersion: 'v26.3.1', driver: {version: ''}}");

    GpuStack first =
        start(builder -> builder.chart(ClassLoader.getPlatformClassLoader(), "chart.tgz"));
    stage.await("HelmInstalled False Failed", "there is no chart", "mvn -Dchart", "--chart");
    first.close();

    GpuStack second = start(builder -> builder.chart(CHART.resolve("values.yaml")));
    stage.await("HelmInstalled False Failed", "helm show failed", "chart.tgz");
    second.close();

    start(builder -> builder.chart(CHART).helm(folder.resolve("absent")));
    stage.await("HelmInstalled False Failed", "Put Helm 4 on PATH");
  }

  @Test
  void oneLeadsAtATimeAndLeavesNoThread() {
    Set<Thread> before = new HashSet<>(Thread.getAllStackTraces().keySet());
    GpuStack first = start();
    eventually().until(first::isLeader);
    GpuStack second = start();
    stage.createGpu("{}");
    stage.await("Ready Unknown Waiting");
    assertThat(second.isLeader()).isFalse();

    patch(lease(), "{spec: {holderIdentity: 'another', leaseDurationSeconds: 3600}}");
    eventually().until(() -> !first.isLeader());
    assertThat(second.isLeader()).isFalse();
    second.close();
    lease().delete();
    stage.gpuNode("Debian GNU/Linux 12");
    stage.await("Ready False Failed", "no driver is known");
    assertThat(first.isLeader()).isTrue();

    first.close();
    // The pools of the client, which is still open, are not the controller's.
    eventually()
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !before.contains(thread))
                    .extracting(Thread::getName)
                    .allMatch(
                        name ->
                            name.matches(
                                "-?\\d+-pool-.*|.*HttpClient.*|awaitility.*|CachedSingleThreadScheduler.*|process reaper|ForkJoinPool.*")));
  }

  @Test
  void theServerRefusesAnotherNameAndAcceptsTheDeploymentAsRestricted() throws IOException {
    assertThatThrownBy(
            () ->
                stage.create(
                    "{apiVersion: 'gpu.kyma-project.io/v1beta1', kind: 'Gpu', metadata: {name: 'other'}}"))
        .hasMessageContaining("its name must be gpu");

    patch(
        stage.admin.namespaces().withName("gpu-labels-stack"),
        "{metadata: {labels: {'pod-security.kubernetes.io/warn': 'restricted'}}}");
    assertThat(
            stage.cluster.kubectl("", "rollout", "restart", "-n", "gpu-labels-stack", "deployment"))
        .isEqualTo("deployment.apps/gpu-labels-stack restarted");
  }

  private static Resource<Lease> lease() {
    return stage.admin.leases().inNamespace("kube-system").withName("gpu-labels-stack");
  }

  private static void claimingPod(String name, String driver) {
    stage.create(
        "{apiVersion: 'resource.k8s.io/v1', kind: 'ResourceClaim', metadata: {namespace: 'default', name: '"
            + name
            + "'}, spec: {devices: {requests: [{name: 'r', exactly: {deviceClassName: 'class'}}]}}}");
    patch(
        stage
            .admin
            .genericKubernetesResources("resource.k8s.io/v1", "ResourceClaim")
            .inNamespace("default")
            .withName(name),
        "{status: {allocation: {devices: {results: [{request: 'r', driver: '"
            + driver
            + "', pool: 'p', device: 'd'}]}}}}");
    patch(
        stage.pod(
            "default",
            name,
            "",
            PLAIN + ", resourceClaims: [{name: 'a', resourceClaimTemplateName: 't'}]"),
        "{status: {resourceClaimStatuses: [{name: 'a', resourceClaimName: '" + name + "'}]}}");
  }

  /** Takes the rule for a resource out of the controller's role, and returns how to put it back. */
  private static Runnable withhold(String resource) {
    Resource<ClusterRole> role = stage.admin.rbac().clusterRoles().withName("gpu-labels-stack");
    List<PolicyRule> rules = role.get().getRules();
    role.accept(one -> one.getRules().removeIf(rule -> rule.getResources().contains(resource)));
    return () -> role.accept(one -> one.setRules(rules));
  }
}
