/** What a plugin implements, and what it is given. */
@NullMarked
package io.gpulabels.spi;

import org.jspecify.annotations.NullMarked;
