package io.gpulabels.feature;

import static java.util.Objects.requireNonNull;

/**
 * What the guest of an NVIDIA vGPU can see of its hypervisor.
 *
 * @param hostDriverVersion such as {@code 550.90.05}; empty if the hypervisor does not say
 * @param hostDriverBranch such as {@code r550_00}; empty if the hypervisor does not say
 */
public record Vgpu(String hostDriverVersion, String hostDriverBranch) {
  /** Refuses null. */
  public Vgpu {
    requireNonNull(hostDriverVersion, "hostDriverVersion");
    requireNonNull(hostDriverBranch, "hostDriverBranch");
  }
}
