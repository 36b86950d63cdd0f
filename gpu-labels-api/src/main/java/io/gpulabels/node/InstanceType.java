package io.gpulabels.node;

/**
 * A type of machine that has GPUs.
 *
 * @param cloud such as {@code aws}
 * @param name as the cloud spells it
 * @param gpus what it has
 */
public record InstanceType(String cloud, String name, NodeGpus gpus) {}
