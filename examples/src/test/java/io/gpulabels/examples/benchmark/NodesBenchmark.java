package io.gpulabels.examples.benchmark;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gpulabels.GpuLabels;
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

  /** A bare Node is 2 kB. A working one has NFD's labels and the kubelet's list of images. */
  @Param({"bare", "working"})
  public String shape;

  private Path file;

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
      for (int i = 0; shape.equals("working") && i < 50; i++) {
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
      kinds.add(node.toPrettyString());
    }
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

  @TearDown
  public void deleteFleet() throws IOException {
    Files.delete(file);
  }

  @Benchmark
  public void command() throws Exception {
    run(System.getProperty("launcher"), "nodes", "--all", "-f", file.toString());
  }

  @Benchmark
  public int library() {
    return GpuConstraint.of(GpuLabels.builder().build(), Selector.parse("!spot"))
        .check(NodeFiles.of(file))
        .gpuNodes();
  }

  @Benchmark
  public void jq() throws Exception {
    run("jq", "-r", ".items[].metadata.name", file.toString());
  }

  private static void run(String... command) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().put("JAVA_OPTS", "-Xmx256m");
    if (builder.start().waitFor() != 0) {
      throw new IllegalStateException(command[0] + " failed");
    }
  }
}
