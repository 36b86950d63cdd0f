/** The probe for NVIDIA's driver, {@link io.gpulabels.nvml.NvmlProbe}, and its settings. */
@NullMarked
package io.gpulabels.nvml;

import org.jspecify.annotations.NullMarked;
