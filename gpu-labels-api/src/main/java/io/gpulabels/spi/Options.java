package io.gpulabels.spi;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Settings for probes and labelers: at most one value of each class. Immutable. */
public final class Options {
  private static final Options NONE = new Options(Map.of());

  private final Map<Class<?>, Object> values;

  private Options(Map<Class<?>, Object> values) {
    this.values = values;
  }

  /** Returns options that set nothing. */
  public static Options none() {
    return NONE;
  }

  /** Returns these options with an immutable {@code value} in place of any other of its class. */
  public Options with(Object value) {
    Map<Class<?>, Object> more = new HashMap<>(values);
    more.put(
        value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass(), value);
    return new Options(Map.copyOf(more));
  }

  /** Returns the value of exactly this class, if one was set. */
  public <T> Optional<T> get(Class<T> type) {
    return Optional.ofNullable(type.cast(values.get(type)));
  }
}
