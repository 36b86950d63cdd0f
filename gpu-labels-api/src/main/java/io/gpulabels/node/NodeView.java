package io.gpulabels.node;

import static java.util.Objects.requireNonNull;

import io.gpulabels.label.Key;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a Node that labeling reads. Immutable. Given to {@code GpuLabels.withOption}, it
 * tells labelers what the host's own Node advertises.
 */
public final class NodeView {
  private final String name;
  private final String bootId;
  private final Map<Key, String> values;

  private NodeView(Builder builder) {
    name = builder.name;
    bootId = builder.bootId;
    values = Map.copyOf(builder.values);
  }

  /** Starts a Node that has nothing but this name. */
  public static Builder builder(String name) {
    return new Builder(name);
  }

  /** Returns the Node's name. */
  public String name() {
    return name;
  }

  /** Returns {@code status.nodeInfo.bootID}, if a kubelet has set it. */
  public Optional<String> bootId() {
    return Optional.of(bootId).filter(id -> !id.isEmpty());
  }

  /** Returns its labels, annotations, taints and capacity, the last as plain decimal numbers. */
  public Map<Key, String> values() {
    return values;
  }

  /** Returns the value of one label, annotation, taint or resource. */
  public Optional<String> get(Key key) {
    return Optional.ofNullable(values.get(key));
  }

  /** Returns the capacity of a resource, rounded down; 0 if the Node has none. */
  public long capacity(String resource) {
    return get(new Key(Key.Kind.RESOURCE, resource))
        .map(amount -> new BigDecimal(amount).longValue())
        .orElse(0L);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NodeView that
        && name.equals(that.name)
        && bootId.equals(that.bootId)
        && values.equals(that.values);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, bootId, values);
  }

  @Override
  public String toString() {
    return "Node " + name + " " + new TreeMap<>(values);
  }

  /** Collects a {@link NodeView}. Not thread-safe. */
  public static final class Builder {
    private final String name;
    private final Map<Key, String> values = new HashMap<>();
    private String bootId = "";

    private Builder(String name) {
      this.name = requireNonNull(name, "name");
    }

    /** Sets {@link NodeView#bootId}. */
    public Builder bootId(String bootId) {
      this.bootId = requireNonNull(bootId, "bootId");
      return this;
    }

    /**
     * Sets a label, annotation, taint or capacity.
     *
     * @throws NumberFormatException if a capacity is not a decimal number
     */
    public Builder put(Key key, String value) {
      boolean amount = key.kind() == Key.Kind.RESOURCE;
      values.put(key, amount ? new BigDecimal(value).stripTrailingZeros().toPlainString() : value);
      return this;
    }

    /** Returns the view. */
    public NodeView build() {
      return new NodeView(this);
    }
  }
}
