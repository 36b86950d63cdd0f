package io.gpulabels.examples.cli;

import io.gpulabels.GpuLabels;
import io.gpulabels.label.Labeling;
import io.gpulabels.providers.snapshot.LabelingJson;
import io.gpulabels.providers.snapshot.Snapshot;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    description = "Print the labels of this host, or of a snapshot, as sorted key=value lines.")
final class LabelsCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON
  }

  private final Map<String, String> environment;

  @Spec private CommandSpec spec;
  @Mixin private HostOptions host;

  @Option(
      names = "--snapshot",
      paramLabel = "FILE",
      description = "Label a snapshot instead of this host.")
  private @Nullable Path snapshotFile;

  @Option(
      names = "--sample",
      paramLabel = "NAME",
      completionCandidates = Samples.class,
      description = "Label a simulated host: ${COMPLETION-CANDIDATES}.")
  private @Nullable String sample;

  @Mixin private ConfigOptions config;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text, or json: with each label's producer, taints, and what is undetermined.")
  private Format format = Format.TEXT;

  LabelsCommand(Map<String, String> environment) {
    this.environment = environment;
  }

  @Override
  public Integer call() {
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter err = spec.commandLine().getErr();
    Optional<Snapshot> snapshot = snapshot();
    GpuLabels labels = host.builder(environment).option(config.read()).build();
    Labeling labeling =
        snapshot.isPresent() ? labels.label(snapshot.get().features()) : labels.labelHost();

    if (format == Format.JSON) {
      out.print(LabelingJson.write(labeling));
    } else {
      labeling.labels().forEach((key, value) -> out.println(key + "=" + value));
    }
    out.flush();
    if (snapshot.isPresent() && snapshot.get().simulated()) {
      err.println("note: this host is simulated");
    }
    if (labeling.features().gpuCount().is(0)) {
      err.println("note: this host has no GPU");
    }
    if (format == Format.TEXT) {
      labeling.taints().forEach(taint -> err.println("note: with the taint " + taint));
    }
    return Exit.after(labeling.diagnostics(), err);
  }

  private Optional<Snapshot> snapshot() {
    if (Stream.of(host.isSet(), snapshotFile != null, sample != null).filter(set -> set).count()
        > 1) {
      throw new ParameterException(
          spec.commandLine(), "Give only one of --root (or --nvml-*), --snapshot and --sample");
    }
    return Optional.ofNullable(snapshotFile)
        .map(Snapshot::read)
        .or(() -> Optional.ofNullable(sample).map(Snapshot::sample));
  }

  static final class Samples implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Snapshot.sampleNames().iterator();
    }
  }
}
