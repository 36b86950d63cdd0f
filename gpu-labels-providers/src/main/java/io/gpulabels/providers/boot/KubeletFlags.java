package io.gpulabels.providers.boot;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A kubelet's command line. */
final class KubeletFlags {
  private static final Pattern FLAG =
      Pattern.compile(
          "(?<![^\\s=\"'])--(node[-_]labels|register[-_]with[-_]taints)(?:=|[ \\t]+)(\"[^\"]*\"|'[^']*'|[^\\s\"']*)");
  private static final String LABELS = "--node-labels=";
  private static final String TAINTS = "--register-with-taints=";

  /** What the flags come to: label flags add up, and the last taint flag replaces the others. */
  final Marks marks = new Marks();

  boolean setsTaints;
  private final String rest;

  KubeletFlags(String text) {
    String line =
        text.replace("\\\n", " ")
            .lines()
            .filter(part -> !part.strip().startsWith("#"))
            .map(String::strip)
            .collect(Collectors.joining(" "))
            .strip();
    if (!line.isEmpty() && !line.startsWith("-")) {
      throw new IllegalArgumentException(
          "it must hold kubelet flags alone, such as --node-labels=a=b");
    }
    rest =
        FLAG.matcher(line)
            .replaceAll(
                flag -> {
                  String items = flag.group(2).replaceAll("^[\"']|[\"']$", "");
                  if (flag.group(1).startsWith("node")) {
                    marks.addLabels(items);
                  } else {
                    setsTaints = true;
                    marks.taints.clear();
                    marks.addTaints(items);
                  }
                  return "";
                })
            .strip();
  }

  static List<String> of(Marks marks) {
    return Stream.of(LABELS + marks.labelItems(), TAINTS + marks.taintItems())
        .filter(flag -> !flag.equals(LABELS) && !flag.equals(TAINTS))
        .toList();
  }

  String write(UnaryOperator<Marks> merge) {
    String line = (rest + " " + String.join(" ", of(merge.apply(marks)))).strip();
    return line.isEmpty() ? "" : line + "\n";
  }
}
