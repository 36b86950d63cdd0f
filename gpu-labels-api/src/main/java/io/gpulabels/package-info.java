/** The entry point, {@link io.gpulabels.GpuLabels}. */
@NullMarked
package io.gpulabels;

import org.jspecify.annotations.NullMarked;
