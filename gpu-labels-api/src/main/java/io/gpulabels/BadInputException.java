package io.gpulabels;

import io.gpulabels.feature.Diagnostic;

/** A file or folder that the user supplied cannot be used. The message names it, and says why. */
public final class BadInputException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  /**
   * Makes the message {@code place: cause}, as one line that is safe to print.
   *
   * @param place the file, and where possible the line and column
   */
  public BadInputException(String place, String cause) {
    super(Diagnostic.printable(place + ": " + cause));
  }
}
