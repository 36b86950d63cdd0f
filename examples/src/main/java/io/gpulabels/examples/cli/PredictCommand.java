package io.gpulabels.examples.cli;

import static java.util.Objects.requireNonNull;

import io.gpulabels.GpuLabels;
import io.gpulabels.providers.boot.NodePoolTemplate;
import io.gpulabels.providers.boot.Prediction;
import java.io.PrintWriter;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    description = "Print the labels of a node that does not exist yet, as sorted key=value lines.")
final class PredictCommand implements Callable<Integer> {
  enum Output {
    TEXT,
    JSON,
    AUTOSCALER,
    KARPENTER
  }

  private final Map<String, String> environment;

  @Spec private CommandSpec spec;

  @Parameters(
      index = "0",
      paramLabel = "CLOUD",
      description = "aws, gcp, azure, oci, or a plugin's.")
  private String cloud = "";

  @Parameters(index = "1", arity = "0..1", paramLabel = "TYPE", description = "The instance type.")
  private @Nullable String type;

  @Option(
      names = "--model",
      paramLabel = "MODEL",
      description = "Instead of a type: a Karpenter NodePool of every type with this GPU.")
  private @Nullable String model;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description =
          "text; json, with taints and resources; autoscaler, for node-template tags; or karpenter, for a NodePool's spec.")
  private @Nullable Output output;

  @Mixin private PlatformOptions platforms;
  @Mixin private RuleOptions rules;

  PredictCommand(Map<String, String> environment) {
    this.environment = environment;
  }

  @Override
  public Integer call() {
    if ((type == null) == (model == null)
        || (model != null && output != null && output != Output.KARPENTER)) {
      throw new IllegalArgumentException("Give either a TYPE, or --model for a Karpenter NodePool");
    }
    GpuLabels labels = rules.addTo(platforms.builder(environment)).build();
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter err = spec.commandLine().getErr();
    if (type == null || output == Output.KARPENTER) {
      NodePoolTemplate pool =
          type == null
              ? NodePoolTemplate.ofModel(labels, cloud, requireNonNull(model))
              : NodePoolTemplate.ofType(labels, cloud, type);
      out.print(pool.toYaml());
      return Exit.after(pool.diagnostics(), err);
    }
    Prediction prediction = Prediction.of(labels, cloud, type);
    if (output == Output.JSON) {
      out.print(prediction.toJson());
    } else if (output == Output.AUTOSCALER) {
      prediction.autoscalerTags().forEach((key, value) -> out.println(key + "=" + value));
    } else {
      LabelsCommand.print(prediction.labeling(), out, err);
      out.flush();
      prediction
          .resources()
          .forEach((name, amount) -> err.println("note: it offers " + name + "=" + amount));
    }
    if (prediction.labeling().features().gpus().isEmpty()) {
      err.println("note: this type is in no family that has GPUs");
    }
    return Exit.after(prediction.labeling().diagnostics(), err);
  }
}
