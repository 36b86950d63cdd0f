package io.gpulabels.feature;

/**
 * The MIG mode of a GPU that supports MIG.
 *
 * @param enabled whether MIG is on now
 * @param enabledAfterReset whether it will be on after the GPU's next reset
 */
public record MigMode(boolean enabled, boolean enabledAfterReset) {}
