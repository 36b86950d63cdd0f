package io.gpulabels.k8s.stack;

import io.fabric8.kubernetes.api.model.ListOptions;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodList;
import io.fabric8.kubernetes.client.dsl.Listable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Goes through the Pods that have not finished, terminating ones included, a page at a time. */
final class LivePods {
  private static final long PAGE = 250;

  private LivePods() {}

  static <T> List<T> collect(Listable<PodList> pods, Function<Pod, Optional<T>> finding) {
    List<T> found = new ArrayList<>();
    ListOptions options = new ListOptions();
    options.setLimit(PAGE);
    options.setFieldSelector("status.phase!=Succeeded,status.phase!=Failed");
    String next = null;
    do {
      options.setContinue(next);
      PodList page = pods.list(options);
      page.getItems().forEach(pod -> finding.apply(pod).ifPresent(found::add));
      next = page.getMetadata().getContinue();
    } while (next != null && !next.isEmpty());
    return found;
  }
}
