/** Labels, taints, and the result of labeling. Every type here is immutable. */
@NullMarked
package io.gpulabels.label;

import org.jspecify.annotations.NullMarked;
