package io.gpulabels.k8s.stack;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.gpulabels.k8s.internal.ApiErrors;
import io.gpulabels.k8s.internal.Backoff;
import io.gpulabels.k8s.internal.Candidacy;
import io.gpulabels.k8s.internal.News;
import io.gpulabels.k8s.internal.Ticker;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stands for election, runs a {@link Term} while it leads, and stands again after losing. */
final class Supervisor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);

  private final Settings settings;
  private final Ticker ticker = new Ticker();
  private final News news = new News();
  private final Backoff outage = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(15));
  private final Object starting = new Object();
  private boolean closed;
  private volatile @Nullable Candidacy candidacy;
  private volatile @Nullable Term term;

  Supervisor(Settings settings) {
    this.settings = settings;
    ticker.start("gpu-labels-stack", this::step);
  }

  boolean leads() {
    return term != null;
  }

  void await() throws InterruptedException {
    ticker.await();
  }

  @Override
  public synchronized void close() {
    synchronized (starting) {
      closed = true;
    }
    ticker.close();
    endTerm();
    Candidacy last = candidacy;
    candidacy = null;
    if (last != null) {
      last.close();
    }
  }

  private void step() {
    Candidacy standing = candidacy;
    Term serving = term;
    if (serving != null && (serving.isBroken() || standing == null || !standing.leads())) {
      LOG.warn("stopped reconciling: the Lease or the watch of the Gpu was lost");
      endTerm();
    }
    if (standing == null || standing.isOver()) {
      endTerm();
      stand();
    } else if (term == null && standing.leads()) {
      synchronized (starting) {
        if (!closed) {
          term = new Term(settings);
          LOG.info("leading, and watching the Gpu");
        }
      }
    }
  }

  private void stand() {
    if (outage.isWaiting()) {
      return;
    }
    String need = "list Gpu resources; is their CRD applied?";
    try {
      settings.client().resources(Gpu.class).list();
      need = "use a Lease in the namespace " + settings.leaseNamespace() + ":";
      candidacy =
          new Candidacy(
              settings.client(), settings.leaseNamespace(), "gpu-labels-stack", ticker::wake);
      LOG.info("standing for election");
      outage.succeed();
      news.problems(List.of());
    } catch (KubernetesClientException e) {
      outage.fail();
      if (!Thread.currentThread().isInterrupted()) {
        news.problems(List.of("cannot " + need + " " + ApiErrors.reason(e)));
      }
    }
  }

  private void endTerm() {
    Term ending = term;
    if (ending != null) {
      ending.close();
      term = null;
    }
  }
}
