package io.gpulabels.k8s.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.gpulabels.BadInputException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** Serves {@code /healthz}, {@code /readyz} and {@code /metrics}. */
final class StatusServer implements AutoCloseable {
  private final HttpServer server;
  // Threads of its own, so that one client that stalls does not fail the kubelet's probes.
  private final ExecutorService workers =
      Executors.newFixedThreadPool(4, work -> new Thread(work, "gpu-labels-status"));

  StatusServer(InetSocketAddress address, Metrics metrics, BooleanSupplier running) {
    try {
      server = HttpServer.create(address, 0);
    } catch (IOException e) {
      throw new BadInputException(
          address.getHostString() + ":" + address.getPort(), "cannot listen: " + e.getMessage());
    }
    server.createContext(
        "/healthz", exchange -> check(exchange, running.getAsBoolean() && metrics.isLive()));
    server.createContext("/readyz", exchange -> check(exchange, metrics.isInSync()));
    server.createContext("/metrics", exchange -> reply(exchange, 200, metrics.text()));
    server.setExecutor(workers);
    server.start();
  }

  InetSocketAddress address() {
    return server.getAddress();
  }

  private static void check(HttpExchange exchange, boolean ok) throws IOException {
    reply(exchange, ok ? 200 : 503, ok ? "ok\n" : "not ok; see the agent's log\n");
  }

  private static void reply(HttpExchange exchange, int status, String text) throws IOException {
    try (exchange) {
      byte[] body = text.getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    workers.shutdownNow();
  }
}
