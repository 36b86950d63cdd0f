package io.gpulabels.feature;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A maker of GPUs. A plugin may name one that has no constant here.
 *
 * @param id a short lower-case name, as in the {@code gpulabels.io/vendor} label
 */
public record Vendor(String id) {
  private static final Pattern ID = Pattern.compile("[a-z]([-a-z0-9]{0,30}[a-z0-9])?");

  /** NVIDIA. */
  public static final Vendor NVIDIA = new Vendor("nvidia");

  /** AMD. */
  public static final Vendor AMD = new Vendor("amd");

  /** Intel. */
  public static final Vendor INTEL = new Vendor("intel");

  /** Refuses an id that is not a short lower-case name. */
  public Vendor {
    if (!isId(id)) {
      throw new IllegalArgumentException("Not a lower-case vendor name: \"" + id + "\"");
    }
  }

  /** Returns whether a vendor could have this id. */
  public static boolean isId(String id) {
    return ID.matcher(id).matches();
  }

  @Override
  public String toString() {
    return id;
  }

  // Written out, because linking a record's own takes a cold run some milliseconds.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Vendor that && id.equals(that.id);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }
}
