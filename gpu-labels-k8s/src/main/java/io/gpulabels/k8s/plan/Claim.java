package io.gpulabels.k8s.plan;

/** One owner's hold on a key: which labeler gave the value, and from how good a source. */
record Claim(String owner, String producer, Rank rank) {}
