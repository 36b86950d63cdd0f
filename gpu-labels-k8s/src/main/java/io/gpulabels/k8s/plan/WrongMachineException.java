package io.gpulabels.k8s.plan;

import io.gpulabels.feature.Diagnostic;

/** A host's labeling was offered to a Node whose boot id shows that it is another machine. */
public final class WrongMachineException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  WrongMachineException(String node, String nodeBootId, String hostBootId) {
    super(
        Diagnostic.printable(
            "Node "
                + node
                + " has boot id "
                + nodeBootId
                + " and the probed host "
                + hostBootId
                + ": it is another machine, or its kubelet has not reported a reboot yet"));
  }
}
