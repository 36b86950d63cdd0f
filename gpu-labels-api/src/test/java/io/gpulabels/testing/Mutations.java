package io.gpulabels.testing;

import java.util.List;
import java.util.Random;

/** Makes input for fuzzing a parser. */
public final class Mutations {
  private static final String CHARACTERS = "{}()|.,:=$-\"`'\\ \n%!<>01a*/é\0";

  private Mutations() {}

  /** Returns one of the seeds with a few spans cut, changed or taken from another. */
  public static String of(List<String> seeds, Random random) {
    StringBuilder text = new StringBuilder(seeds.get(random.nextInt(seeds.size())));
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(text.length() + 1);
      String other = seeds.get(random.nextInt(seeds.size()));
      int from = random.nextInt(other.length() + 1);
      String span =
          switch (random.nextInt(3)) {
            case 0 -> "";
            case 1 -> String.valueOf(CHARACTERS.charAt(random.nextInt(CHARACTERS.length())));
            default -> other.substring(from, Math.min(other.length(), from + random.nextInt(12)));
          };
      text.replace(at, at + random.nextInt(4), span);
    }
    return text.toString();
  }
}
