package io.gpulabels.providers.snapshot;

import io.gpulabels.feature.Fact;
import io.gpulabels.providers.internal.Element;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads what {@link ObjectWriter} wrote, and refuses a field that nothing asked for. */
final class ObjectReader {
  private final Element object;
  private final Map<String, Element> unasked;
  private final Map<String, Element> reasons;

  ObjectReader(Element object) {
    this.object = object;
    unasked = new LinkedHashMap<>(object.fields());
    Element unknown = unasked.remove(ObjectWriter.UNKNOWN);
    reasons = new LinkedHashMap<>(unknown == null ? Map.of() : unknown.fields());
  }

  <T> T field(String name, Codec<T> codec) {
    Element value = unasked.remove(name);
    if (value == null) {
      throw object.error("the field " + name + " is missing");
    }
    return codec.read(value);
  }

  <T> Fact<T> fact(String name, Codec<T> codec) {
    Element value = unasked.remove(name);
    Element reason = reasons.remove(name);
    if (reason != null) {
      if (value != null) {
        throw reason.error(name + " is both given and unknown");
      }
      return Fact.unknown(reason.text());
    }
    if (value == null) {
      return Fact.unread();
    }
    return value.isNull() ? Fact.absent() : Fact.known(codec.read(value));
  }

  /** A misspelt fact would otherwise pass as unread, and its label would silently go missing. */
  void finish() {
    unasked.putAll(reasons);
    if (!unasked.isEmpty()) {
      Map.Entry<String, Element> stray = unasked.entrySet().iterator().next();
      throw stray.getValue().error("a snapshot has no field " + stray.getKey() + " here");
    }
  }
}
