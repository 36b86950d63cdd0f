package io.gpulabels.k8s.internal;

import io.gpulabels.feature.Diagnostic;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** Logs what is the case when it becomes so, and not again on every pass. Not thread-safe. */
public final class News {
  private Set<String> known = Set.of();

  /** Warns of those of today's problems that were not among the last ones. */
  public void problems(Collection<?> problems) {
    Set<String> now = new LinkedHashSet<>();
    problems.forEach(problem -> now.add(Diagnostic.printable(problem.toString())));
    for (String problem : now) {
      if (!known.contains(problem)) {
        LoggerFactory.getLogger("io.gpulabels").warn("{}", problem);
      }
    }
    known = now;
  }
}
