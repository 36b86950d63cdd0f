package io.gpulabels.feature;

import static java.util.Objects.requireNonNull;

import java.util.HexFormat;

/**
 * Something that a person should be told about a pass.
 *
 * @param severity whether something went wrong
 * @param source the name of the probe or labeler that says it
 * @param message one line that is safe to print: control characters are replaced by escapes
 */
public record Diagnostic(Severity severity, String source, String message) {
  /** How much a diagnostic matters. */
  public enum Severity {
    /** Nothing is wrong, though a label may be missing: an unlisted model, say. */
    NOTE,
    /** Something failed, so the result is partial. */
    FAULT
  }

  /** Escapes the message. */
  public Diagnostic {
    requireNonNull(severity, "severity");
    source = printable(source);
    message = printable(message);
  }

  /** Returns a {@link Severity#NOTE}. */
  public static Diagnostic note(String source, String message) {
    return new Diagnostic(Severity.NOTE, source, message);
  }

  /** Returns a {@link Severity#FAULT}. */
  public static Diagnostic fault(String source, String message) {
    return new Diagnostic(Severity.FAULT, source, message);
  }

  /** Returns whether this is a {@link Severity#FAULT}. */
  public boolean isFault() {
    return severity == Severity.FAULT;
  }

  /** Returns {@code text} with whatever could move a cursor or forge a log line escaped. */
  public static String printable(String text) {
    int plain = 0;
    while (plain < text.length() && text.charAt(plain) >= ' ' && text.charAt(plain) <= '~') {
      plain++;
    }
    if (plain == text.length()) {
      return text;
    }
    StringBuilder safe = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (Character.getType(c)) {
        case Character.CONTROL,
            Character.FORMAT,
            Character.LINE_SEPARATOR,
            Character.PARAGRAPH_SEPARATOR ->
            safe.append("\\u").append(HexFormat.of().toHexDigits(c));
        default -> safe.append(c);
      }
    }
    return safe.toString();
  }

  @Override
  public String toString() {
    return (isFault() ? "fault: " : "note: ") + source + ": " + message;
  }
}
