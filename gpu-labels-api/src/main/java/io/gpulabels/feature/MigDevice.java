package io.gpulabels.feature;

import static java.util.Objects.requireNonNull;

import java.util.regex.Pattern;

/**
 * One MIG device: a compute instance within a GPU instance.
 *
 * @param profile NVIDIA's name for it, such as {@code 1g.10gb}, {@code 1c.3g.20gb} or {@code
 *     1g.5gb+me}
 * @param memoryMiB the memory of its GPU instance
 * @param multiprocessors its streaming multiprocessors
 * @param gpuSlices the slices of its GPU instance
 * @param computeSlices the slices of its compute instance
 * @param engines the engines of its GPU instance
 */
public record MigDevice(
    String profile,
    long memoryMiB,
    int multiprocessors,
    int gpuSlices,
    int computeSlices,
    Engines engines) {
  private static final Pattern PROFILE =
      Pattern.compile("(\\d{1,2}c\\.)?\\d{1,2}g\\.\\d{1,5}gb([-+][a-z]{1,8}(\\.[a-z]{1,8})?)?");

  /** Refuses a malformed profile or a negative amount. */
  public MigDevice {
    if (!isProfile(profile)) {
      throw new IllegalArgumentException("Not a MIG profile: \"" + profile + "\"");
    }
    requireNotNegative(memoryMiB, multiprocessors, gpuSlices, computeSlices);
    requireNonNull(engines, "engines");
  }

  /** Returns whether NVIDIA could name a profile so. */
  public static boolean isProfile(String text) {
    return PROFILE.matcher(text).matches();
  }

  /** Returns the profile as Kubernetes labels and resources spell it, with a dot for a plus. */
  public String profileInLabels() {
    return profile.replace('+', '.');
  }

  /**
   * How many engines of each kind a GPU instance has.
   *
   * @param copy copy engines
   * @param decoder video decoders
   * @param encoder video encoders
   * @param jpeg JPEG decoders
   * @param ofa optical flow accelerators
   */
  public record Engines(int copy, int decoder, int encoder, int jpeg, int ofa) {
    /** Refuses a negative count. */
    public Engines {
      requireNotNegative(copy, decoder, encoder, jpeg, ofa);
    }
  }

  private static void requireNotNegative(long... amounts) {
    for (long amount : amounts) {
      if (amount < 0) {
        throw new IllegalArgumentException("A MIG device has no negative amount: " + amount);
      }
    }
  }
}
