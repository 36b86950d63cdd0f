/** A Kubernetes Node as plain values, with no client library. */
@NullMarked
package io.gpulabels.node;

import org.jspecify.annotations.NullMarked;
