package io.gpulabels.feature;

/** Whether a GPU can take work. */
public enum GpuState {
  /** Its vendor's driver runs it. */
  READY,
  /** No driver that can run compute work is bound to it. */
  NO_DRIVER,
  /** It is set aside for a virtual machine. */
  PASSTHROUGH,
  /** It or its driver is failing. A missing permission is not that. */
  DEGRADED
}
