package io.gpulabels.spi;

import io.gpulabels.feature.Features;

/**
 * Finds facts about the machine that the JVM runs on.
 *
 * <p>Probes run one after another, the weakest first, so that each can refine what was {@linkplain
 * ProbeContext#found found} before it. The built-in ones have priorities from -300 to -100, so a
 * plugin's probe by default runs after them and beats them.
 */
public interface HardwareProbe extends Plugin {
  /**
   * Reads the hardware afresh, and releases every handle before returning. Trouble with the
   * hardware is data in the result: an unknown fact and a diagnostic. A probe that throws loses its
   * own facts, and the pass goes on.
   *
   * @return only what this probe found
   */
  Features probe(ProbeContext context);

  /**
   * Returns an immutable value that stops being {@code equals} to earlier ones when a new pass is
   * worth making. An agent asks about once a second, so this must be cheap and must not block. The
   * default never changes, which leaves changes to the agent's pass each minute.
   */
  default Object changeToken(ProbeContext context) {
    return "";
  }
}
