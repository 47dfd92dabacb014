package io.taskprof.cli;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command line. A command fails by throwing an IOException whose message is for the user. */
@Command(
    name = "taskprof",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Main.VersionProvider.class,
    usageHelpWidth = 100,
    sortOptions = false,
    description = "Explains where YARN, MapReduce, Spark and Tez tasks spend their time.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  java -javaagent:taskprof.jar=file=logs/profile.out -cp app.jar Main",
      "  java -jar taskprof.jar report logs/",
      "  yarn logs -applicationId application_1700000000000_0042 | java -jar taskprof.jar report -",
      "  java -jar taskprof.jar stacks logs/ --kind system > system.txt",
      "  java -jar taskprof.jar report --help"
    },
    subcommands = {
      ReportCommand.class,
      StacksCommand.class,
      DiffCommand.class,
      FleetCommand.class,
      DoctorCommand.class
    })
public final class Main {
  private static final int EXIT_FAILURE = 1;

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(execute(arguments));
  }

  /** Runs one command and returns its exit code. */
  static int execute(String... arguments) {
    CommandLine commandLine =
        new CommandLine(new Main())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .setParameterExceptionHandler((exception, unused) -> printError(exception))
            .setExecutionExceptionHandler((failure, command, parsed) -> printError(failure));
    if (arguments.length == 0) {
      commandLine.usage(System.err);
      return CommandLine.ExitCode.USAGE;
    }
    try {
      return commandLine.execute(arguments);
    } catch (OutOfMemoryError e) {
      Stderr.printLine("out of memory: increase the heap, as in java -Xmx4g -jar taskprof.jar");
      return EXIT_FAILURE;
    }
  }

  private static int printError(ParameterException exception) {
    String help = exception.getCommandLine().getCommandSpec().qualifiedName() + " --help";
    List<String> suggestions =
        exception instanceof UnmatchedArgumentException
            ? ((UnmatchedArgumentException) exception).getSuggestions()
            : Collections.emptyList();
    Stderr.printLine(
        exception.getMessage()
            + (suggestions.isEmpty() ? "" : "; did you mean " + suggestions.get(0) + "?")
            + " (see "
            + help
            + ")");
    return CommandLine.ExitCode.USAGE;
  }

  private static int printError(Exception failure) throws Exception {
    if (!(failure instanceof IOException)) {
      throw failure;
    }
    Stderr.printLine(String.valueOf(failure.getMessage()));
    return EXIT_FAILURE;
  }

  /** The version in the jar's manifest. */
  static final class VersionProvider implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"taskprof " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
