package io.gpulabels.label;

/** What a {@link Labeling} says about a key that was written to a Node earlier. */
public enum KeyStatus {
  /** The labeling has a value for it. */
  PRESENT,
  /** It no longer applies, or its labeler was taken out of the configuration. Remove it. */
  GONE,
  /** Its labeler could not tell. Keep it as it is. */
  UNKNOWN
}
