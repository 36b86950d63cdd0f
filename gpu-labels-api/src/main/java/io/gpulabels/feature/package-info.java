/** What is known about a machine and its GPUs. Every type here is immutable. */
@NullMarked
package io.gpulabels.feature;

import org.jspecify.annotations.NullMarked;
