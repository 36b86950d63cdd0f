package io.gpulabels.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gpulabels.feature.Fact;
import io.gpulabels.feature.Host;
import io.gpulabels.feature.Platform;
import io.gpulabels.label.Key;
import io.gpulabels.label.Label;
import io.gpulabels.node.NodeView;
import io.gpulabels.spi.PlatformProvider;
import io.gpulabels.spi.Plugin;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The tests that every {@link PlatformProvider} must pass. Extend it in a JUnit 5 test. */
public abstract class PlatformProviderContract extends PluginContract {
  private static final List<String> ODD =
      List.of(
          "",
          " ",
          "0",
          "-1",
          "99999999999999999999",
          "1.5",
          "NaN",
          "İ",
          "*",
          "a\n\u001b[2J",
          "-MIG-",
          "x".repeat(300));

  /** Returns a new provider. */
  protected abstract PlatformProvider provider();

  /** Returns a Node that the provider has something to say about. */
  protected abstract NodeView ownNode();

  @Override
  final Plugin plugin() {
    return provider();
  }

  @Test
  public final void knowsItsOwnNodeOnEveryThread() throws Exception {
    PlatformProvider provider = provider();
    List<String> alone = said(provider, ownNode());

    assertNotEquals(List.of(), alone);
    for (List<String> answer : concurrently(() -> said(provider, ownNode()))) {
      assertEquals(alone, answer);
    }
  }

  @Test
  public final void saysNothingOfAStranger() {
    NodeView stranger =
        NodeView.builder("n")
            .providerId("elsewhere://1")
            .label("node.kubernetes.io/instance-type", "large")
            .build();
    Host blank = Host.builder().build();

    assertEquals(List.of(), said(provider(), stranger));
    assertEquals(Optional.empty(), provider().cloud(blank).or(() -> provider().os(blank)));
    assertEquals(
        Optional.empty(),
        provider().instanceType("elsewhere", ownNode().instanceType().orElse("large")));
  }

  /** Each of its own Node's labels, and then each other field, is given each odd value in turn. */
  @Test
  public final void takesOddAndEmptyValuesWithoutThrowing() {
    NodeView own = ownNode();
    for (String odd : ODD) {
      List<NodeView.Builder> nodes =
          new ArrayList<>(
              List.of(copy(own).providerId(odd), copy(own).osImage(odd).kubeletVersion(odd)));
      own.values(Key.Kind.LABEL)
          .forEach(
              (key, value) ->
                  nodes.addAll(
                      List.of(copy(own).label(key, odd), copy(own).label(key, value + odd))));
      for (NodeView.Builder node : nodes) {
        Platform platform = platform(provider(), node.build());
        said(provider(), node.build());
        Stream.of(platform.cloud(), platform.service(), platform.os())
            .flatMap(name -> name.value().stream())
            .forEach(
                name -> assertTrue(Label.isLegalValue(name), "not a legal label value: " + name));
      }
    }
  }

  private static NodeView.Builder copy(NodeView node) {
    NodeView.Builder copy =
        NodeView.builder(node.name())
            .providerId(node.providerId())
            .kubeletVersion(node.kubeletVersion())
            .osImage(node.osImage());
    for (Key.Kind kind : Key.Kind.values()) {
      node.values(kind).forEach((name, value) -> copy.put(new Key(kind, name), value));
    }
    return copy;
  }

  private static Platform platform(PlatformProvider provider, NodeView node) {
    Optional<String> cloud = provider.cloud(node);
    return new Platform(fact(cloud), fact(provider.service(node, cloud)), fact(provider.os(node)));
  }

  private static Fact<String> fact(Optional<String> name) {
    return name.map(Fact::known).orElse(Fact.absent());
  }

  private static List<String> said(PlatformProvider provider, NodeView node) {
    Platform platform = platform(provider, node);
    Optional<String> pool = provider.pool(node, platform);
    Stream<Optional<?>> answers =
        Stream.of(
            platform.cloud().value(),
            platform.service().value(),
            platform.os().value(),
            pool,
            platform
                .cloud()
                .value()
                .flatMap(
                    cloud ->
                        node.instanceType().flatMap(type -> provider.instanceType(cloud, type))),
            provider.installsDriver(node, platform, pool),
            provider.runsDevicePlugin(node, platform, pool));
    return Stream.concat(
            answers.flatMap(Optional::stream), provider.markers(node, platform).stream())
        .map(Object::toString)
        .toList();
  }
}
