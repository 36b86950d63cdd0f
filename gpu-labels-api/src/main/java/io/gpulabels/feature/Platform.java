package io.gpulabels.feature;

import java.util.Map;

/**
 * Where a machine runs. A part is absent if no provider recognises it.
 *
 * @param cloud such as {@code aws}
 * @param service the managed Kubernetes, such as {@code eks}
 * @param os the node image, such as {@code bottlerocket}
 */
public record Platform(Fact<String> cloud, Fact<String> service, Fact<String> os) {
  /** Returns the platform of the features that a labeler is given. */
  public static Platform of(Features features) {
    return new Platform(part(features, "cloud"), part(features, "service"), part(features, "os"));
  }

  /** Adds the named features {@code platform.cloud}, {@code .service} and {@code .os}. */
  public Features.Builder addTo(Features.Builder features) {
    return features
        .named("platform.cloud", cloud.map(Platform::feature))
        .named("platform.service", service.map(Platform::feature))
        .named("platform.os", os.map(Platform::feature));
  }

  private static NamedFeature feature(String name) {
    return NamedFeature.ofAttributes(Map.of("name", name));
  }

  private static Fact<String> part(Features features, String part) {
    return features
        .named("platform." + part)
        .map(feature -> feature.attributes().getOrDefault("name", ""));
  }
}
