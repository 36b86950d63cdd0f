package io.gpulabels.k8s.internal;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.Store;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** An informer that lasts through any outage of the API server, and knows what keeps it waiting. */
public final class Watch<T extends HasMetadata> implements AutoCloseable {
  private final SharedIndexInformer<T> informer;
  private volatile @Nullable String problem;

  /**
   * Starts an informer, without waiting for the server.
   *
   * @param what names the objects in messages
   * @param changed gets each object that was added, changed or deleted, and whether it was added
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The handler hears of each failure, and retries.
  public Watch(SharedIndexInformer<T> informer, String what, BiConsumer<T, Boolean> changed) {
    this.informer = informer;
    informer.addEventHandler(
        new ResourceEventHandler<>() {
          @Override
          public void onAdd(T object) {
            changed.accept(object, true);
          }

          @Override
          public void onUpdate(T before, T object) {
            changed.accept(object, false);
          }

          @Override
          public void onDelete(T object, boolean finalStateUnknown) {
            changed.accept(object, false);
          }
        });
    informer.exceptionHandler(
        (started, e) -> {
          problem = "cannot list and watch " + what + ": " + ApiErrors.reason(e);
          return true;
        });
    informer.start();
  }

  /** Returns the objects as last seen. */
  public Store<T> store() {
    return informer.getStore();
  }

  /** Returns whether the first list is complete. */
  public boolean hasSynced() {
    return informer.hasSynced();
  }

  /** Returns why it is not, once an attempt has failed. */
  public Optional<String> problem() {
    return hasSynced() ? Optional.empty() : Optional.ofNullable(problem);
  }

  @Override
  public void close() {
    informer.stop();
  }
}
