package io.gpulabels.node;

import io.gpulabels.feature.Diagnostic;

/** An answer needs a label that the input lost track of, as a truncated AICR snapshot does. */
public final class DamagedLabelException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  DamagedLabelException(String key, String reason) {
    super(Diagnostic.printable("the label " + key + " is needed, and " + reason));
  }
}
