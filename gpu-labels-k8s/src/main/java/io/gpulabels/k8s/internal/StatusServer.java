package io.gpulabels.k8s.internal;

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
public final class StatusServer implements AutoCloseable {
  /** What a controller says of itself. Asked from the server's threads. */
  public interface Status {
    /** Returns false if a restart would help. */
    boolean isLive();

    /** Returns whether the last pass did all that it should. */
    boolean isInSync();

    /** Returns the metrics, as {@link MetricsText} writes them. */
    String text();
  }

  private final HttpServer server;
  // Threads of its own, so that one client that stalls does not fail the kubelet's probes.
  private final ExecutorService workers =
      Executors.newFixedThreadPool(4, work -> new Thread(work, "gpu-labels-status"));

  /**
   * Starts to serve.
   *
   * @param running whether the controller's thread runs
   * @throws BadInputException if the address cannot be listened on
   */
  public StatusServer(InetSocketAddress address, Status status, BooleanSupplier running) {
    try {
      server = HttpServer.create(address, 0);
    } catch (IOException e) {
      throw new BadInputException(
          address.getHostString() + ":" + address.getPort(), "cannot listen: " + e.getMessage());
    }
    server.createContext(
        "/healthz", exchange -> check(exchange, running.getAsBoolean() && status.isLive()));
    server.createContext("/readyz", exchange -> check(exchange, status.isInSync()));
    server.createContext("/metrics", exchange -> reply(exchange, 200, status.text()));
    server.setExecutor(workers);
    server.start();
  }

  /** Returns where it listens. */
  public InetSocketAddress address() {
    return server.getAddress();
  }

  private static void check(HttpExchange exchange, boolean ok) throws IOException {
    reply(exchange, ok ? 200 : 503, ok ? "ok\n" : "not ok; see the log\n");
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
