package io.gpulabels.examples.benchmark;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gpulabels.GpuLabels;
import io.gpulabels.node.NodeView.Detail;
import io.gpulabels.node.Selector;
import io.gpulabels.providers.nodes.GpuConstraint;
import io.gpulabels.providers.nodes.NodeFiles;
import io.gpulabels.simulator.HostCases;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Reads a file of Nodes through the command and the library, beside jq listing their names. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(value = 1, jvmArgsAppend = "-Xmx256m")
@Warmup(iterations = 1)
@Measurement(iterations = 2)
public class NodesBenchmark {
  @Param({"5000", "50000"})
  public int nodes;

  /**
   * A bare Node is 2 kB. A working one has NFD's labels and the kubelet's list of images. A full
   * one is 21 kB, with conditions and managedFields too.
   */
  @Param({"bare", "working", "full"})
  public String shape;

  private Path file;
  private Path slices;

  @Setup
  public void writeFleet() throws IOException {
    List<String> kinds = new ArrayList<>();
    for (var node :
        HostCases.json(
                Files.readString(
                    Path.of(System.getProperty("launcher"))
                        .resolveSibling(
                            "../gpu-labels-providers/src/test/resources/io/gpulabels/providers/nodes/nodes.json")))
            .get("items")) {
      ObjectNode metadata = ((ObjectNode) node.get("metadata")).put("name", "NAME");
      for (int i = 0; !shape.equals("bare") && i < 50; i++) {
        metadata
            .withObjectProperty("labels")
            .put("feature.node.kubernetes.io/cpu-cpuid.F" + i, "true");
        ((ObjectNode) node.get("status"))
            .withArrayProperty("images")
            .addObject()
            .put("sizeBytes", 123456789)
            .putArray("names")
            .add("example.com/team/image-" + i + "@sha256:" + "ab".repeat(32))
            .add("example.com/team/image-" + i + ":v1");
      }
      if (shape.equals("full")) {
        fill(metadata, (ObjectNode) node.get("status"));
      }
      kinds.add(node.toPrettyString());
    }
    slices = Files.writeString(Files.createTempFile("slices", ".json"), "{\"items\": []}");
    file = Files.createTempFile("nodes", ".json");
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int i = 0; i < nodes; i++) {
        out.write(
            (i == 0 ? "{\"items\": [" : ",")
                + kinds.get(i % kinds.size()).replace("\"NAME\"", "\"node-" + i + "\""));
      }
      out.write("]}");
    }
    System.out.println(Files.size(file) / nodes + " bytes a Node");
  }

  private static void fill(ObjectNode metadata, ObjectNode status) {
    String time = "2026-01-31T12:00:00Z";
    metadata.put("uid", new UUID(1, 2).toString()).put("creationTimestamp", time);
    ObjectNode held =
        metadata
            .putArray("managedFields")
            .addObject()
            .put("manager", "nfd-master")
            .putObject("fieldsV1")
            .putObject("f:metadata")
            .putObject("f:labels");
    metadata.get("labels").fieldNames().forEachRemaining(key -> held.putObject("f:" + key));
    for (String type :
        List.of(
            "NetworkUnavailable",
            "KernelDeadlock",
            "ReadonlyFilesystem",
            "FrequentKubeletRestart",
            "MemoryPressure",
            "DiskPressure",
            "PIDPressure",
            "Ready")) {
      status
          .withArrayProperty("conditions")
          .addObject()
          .put("type", type)
          .put("status", type.equals("Ready") ? "True" : "False")
          .put("lastHeartbeatTime", time)
          .put("lastTransitionTime", time)
          .put("reason", "Checked" + type)
          .put("message", "the kubelet or the problem detector has checked " + type);
    }
  }

  @TearDown
  public void deleteFleet() throws IOException {
    Files.delete(file);
    Files.delete(slices);
  }

  @Benchmark
  public void command() throws Exception {
    run(0, System.getProperty("launcher"), "nodes", "--all", "-f", file.toString());
  }

  /** Some of the Nodes have findings, which make the status 1. */
  @Benchmark
  public void audit() throws Exception {
    run(
        1,
        System.getProperty("launcher"),
        "audit",
        "-f",
        file.toString(),
        "--slices",
        slices.toString());
  }

  @Benchmark
  public int library() {
    return GpuConstraint.of(GpuLabels.builder().build(), Selector.parse("!spot"))
        .check(NodeFiles.of(file, Detail.BASIC))
        .gpuNodes();
  }

  @Benchmark
  public void jq() throws Exception {
    run(0, "jq", "-r", ".items[].metadata.name", file.toString());
  }

  private static void run(int worstStatus, String... command) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().put("JAVA_OPTS", "-Xmx256m");
    if (builder.start().waitFor() > worstStatus) {
      throw new IllegalStateException(command[0] + " failed");
    }
  }
}
