package io.gpulabels.examples.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.gpulabels.feature.Diagnostic;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The {@code gpu-labels} command. */
@Command(
    name = "gpu-labels",
    description = "Tells which GPUs a machine has, and labels its Kubernetes Node.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    footer = {
      "",
      "Exit status: 0 done, 1 check failed, 2 bad input, 3 partial or could not tell.",
      "Plugin jars are loaded from the folder in GPU_LABELS_PLUGINS."
    })
public final class Main {
  private Main() {}

  /** Runs one subcommand and exits with its status. */
  public static void main(String[] args) {
    PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    try {
      System.exit(run(args, System.getenv(), out, err));
    } catch (OutOfMemoryError e) {
      err.println(
          "gpu-labels: the input needs more memory than the JVM has; raise -Xmx in JAVA_OPTS");
      System.exit(Exit.PARTIAL);
    }
  }

  static int run(String[] args, Map<String, String> environment, PrintWriter out, PrintWriter err) {
    Map<String, Supplier<Object>> subcommands = new LinkedHashMap<>();
    subcommands.put("labels", () -> new LabelsCommand(environment));
    subcommands.put("snapshot", () -> new SnapshotCommand(environment));
    subcommands.put("nodes", () -> new NodesCommand(environment));
    subcommands.put("require", () -> new RequireCommand(environment));
    subcommands.put("predict", () -> new PredictCommand(environment));
    subcommands.put("select", () -> new SelectCommand(environment));
    subcommands.put("boot", () -> new BootCommand(environment));
    subcommands.put("rules", () -> new RulesCommand());
    subcommands.put("profiles", () -> new ProfilesCommand());
    subcommands.put("explain", () -> new ExplainCommand(environment));
    subcommands.put("diff", () -> new DiffCommand(environment));
    subcommands.put("audit", () -> new AuditCommand(environment));
    subcommands.put("apply", () -> new ApplyCommand(environment));
    subcommands.put("agent", () -> new AgentCommand(environment));
    subcommands.put("fleet", () -> new FleetCommand(environment));
    subcommands.put("remove", () -> new RemoveCommand());
    subcommands.put("gfd", () -> new GfdCommand(environment));
    subcommands.put("stack", () -> StackCommand.withPlan(environment));
    subcommands.put("completion", CompletionCommand::new);
    if (args.length > 0 && subcommands.containsKey(args[0]) && !args[0].equals("completion")) {
      // Reading a subcommand's annotations is slow, so only the one in use is built.
      subcommands.keySet().retainAll(Set.of(args[0]));
    }
    CommandLine command = new CommandLine(new Main());
    subcommands.forEach((name, subcommand) -> command.addSubcommand(name, subcommand.get()));
    int status =
        command
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setParameterExceptionHandler((e, arguments) -> usageError(e, err))
            .setExecutionExceptionHandler((e, line, parsed) -> failure(e, err))
            .execute(args);
    if (out.checkError()) {
      err.println("gpu-labels: cannot write to standard output");
      status = Exit.PARTIAL;
    }
    err.flush();
    return status;
  }

  private static int usageError(ParameterException e, PrintWriter err) {
    err.println("gpu-labels: " + Diagnostic.printable(String.valueOf(e.getMessage())));
    CommandLine.UnmatchedArgumentException.printSuggestions(e, err);
    err.println("See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return Exit.BAD_INPUT;
  }

  private static int failure(Exception e, PrintWriter err) {
    // The library throws these two for its caller's mistakes, and for nothing else.
    boolean badInput = e instanceof IllegalArgumentException || e instanceof IllegalStateException;
    err.println(
        "gpu-labels: "
            + Diagnostic.printable(
                badInput || e instanceof IOException
                    ? String.valueOf(e.getMessage())
                    : "internal error: " + e));
    return badInput ? Exit.BAD_INPUT : Exit.PARTIAL;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() throws IOException {
      try (InputStream in = requireNonNull(Main.class.getResourceAsStream("version.txt"))) {
        return new String[] {"gpu-labels " + new String(in.readAllBytes(), UTF_8).strip()};
      }
    }
  }
}
