package io.gpulabels.label;

import static java.util.Objects.requireNonNull;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Names one thing that can be written to a Node.
 *
 * @param kind what it is
 * @param name its key; for a taint, {@code key:Effect}, since a Node may hold one for each effect
 */
public record Key(Kind kind, String name) implements Comparable<Key> {
  /** What a key names. */
  public enum Kind {
    /** A label. */
    LABEL,
    /** An annotation. */
    ANNOTATION,
    /** A taint. */
    TAINT,
    /** An extended resource. */
    RESOURCE
  }

  /** Refuses null. */
  public Key {
    requireNonNull(kind, "kind");
    requireNonNull(name, "name");
  }

  /** Returns the key of a label. */
  public static Key label(String name) {
    return new Key(Kind.LABEL, name);
  }

  /** Returns the key of a taint. */
  public static Key of(Taint taint) {
    return new Key(Kind.TAINT, taint.key() + ":" + taint.effect());
  }

  /**
   * Returns whether a pattern covers this key, whatever its kind or effect.
   *
   * @param pattern a key, or a prefix followed by {@code *}
   */
  public boolean matches(String pattern) {
    return pattern.endsWith("*")
        ? name.regionMatches(0, pattern, 0, pattern.length() - 1)
        : name.equals(pattern) || (kind == Kind.TAINT && name.startsWith(pattern + ":"));
  }

  /**
   * Returns {@code pattern} if {@link #matches} can use it.
   *
   * @throws IllegalArgumentException if it is neither a key nor a prefix followed by {@code *}
   */
  public static String requirePattern(String pattern) {
    int star = pattern.indexOf('*');
    if (star < 0 ? !Label.isLegalKey(pattern) : star != pattern.length() - 1) {
      throw new IllegalArgumentException("Neither a key nor a prefix and *: \"" + pattern + "\"");
    }
    return pattern;
  }

  @Override
  public int compareTo(Key other) {
    return kind != other.kind ? kind.compareTo(other.kind) : name.compareTo(other.name);
  }

  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT) + " " + name;
  }

  // Written out, because linking a record's own takes a cold run some milliseconds.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key that && kind == that.kind && name.equals(that.name);
  }

  @Override
  public int hashCode() {
    return 31 * kind.name().hashCode() + name.hashCode();
  }
}
