import org.jspecify.annotations.NullMarked;

/** The feature model, labels, and the SPIs that probes and labelers implement. */
@NullMarked
module io.gpulabels.api {
  requires static transitive org.jspecify;
  requires org.slf4j;

  exports io.gpulabels;
  exports io.gpulabels.feature;
  exports io.gpulabels.label;
  exports io.gpulabels.node;
  exports io.gpulabels.spi;

  uses io.gpulabels.spi.HardwareProbe;
  uses io.gpulabels.spi.Labeler;
  uses io.gpulabels.spi.PlatformProvider;
}
