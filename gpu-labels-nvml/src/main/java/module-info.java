import org.jspecify.annotations.NullMarked;

/** Reads NVIDIA GPUs through the NVIDIA Management Library. */
@NullMarked
module io.gpulabels.nvml {
  requires transitive io.gpulabels.api;
  requires com.sun.jna;

  exports io.gpulabels.nvml;

  provides io.gpulabels.spi.HardwareProbe with
      io.gpulabels.nvml.NvmlProbe;
}
