package io.gpulabels.providers.snapshot;

import io.gpulabels.feature.Fact;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes one object of a snapshot. A known fact is a field, an absent one is null, an unread one is
 * left out, and the reason for an unknown one stands under its name in the field {@code unknown}.
 */
final class ObjectWriter {
  static final String UNKNOWN = "unknown";

  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();
  private final Map<String, String> reasons = new LinkedHashMap<>();

  <T> ObjectWriter field(String name, Codec<T> codec, T value) {
    fields.put(name, codec.write(value));
    return this;
  }

  <T> ObjectWriter fact(String name, Codec<T> codec, Fact<T> fact) {
    if (!fact.isUnknown()) {
      fields.put(name, fact.value().map(codec::write).orElse(null));
    } else if (!fact.isUnread()) {
      reasons.put(name, fact.reason());
    }
    return this;
  }

  Object finish() {
    if (!reasons.isEmpty()) {
      fields.put(UNKNOWN, reasons);
    }
    return fields;
  }
}
