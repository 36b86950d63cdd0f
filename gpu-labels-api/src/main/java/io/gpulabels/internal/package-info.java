/** Not API: anything here may change in any release. */
@NullMarked
package io.gpulabels.internal;

import org.jspecify.annotations.NullMarked;
