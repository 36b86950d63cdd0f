package io.gpulabels.feature;

/** What features were read from, which says how far to trust them. */
public enum Origin {
  /** Measured on the machine itself. */
  HOST,
  /** Inferred from a Kubernetes Node object. */
  NODE,
  /** Predicted from the name of an instance type. */
  INSTANCE_TYPE
}
