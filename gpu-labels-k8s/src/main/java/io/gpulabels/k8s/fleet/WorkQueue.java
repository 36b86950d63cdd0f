package io.gpulabels.k8s.fleet;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Names that wait for a worker. Each waits once, and is with one worker at a time. */
final class WorkQueue implements AutoCloseable {
  private final Set<String> urgent = new LinkedHashSet<>();
  private final Set<String> backlog = new LinkedHashSet<>();
  private final Set<String> taken = new HashSet<>();
  private final List<Thread> workers = new ArrayList<>();
  private boolean closed;

  void start(int count, Consumer<String> work) {
    for (int i = 0; i < count; i++) {
      Thread worker = new Thread(() -> work(work), "gpu-labels-fleet-" + i);
      workers.add(worker);
      worker.start();
    }
  }

  synchronized void add(String name, boolean first) {
    if (first) {
      backlog.remove(name);
      urgent.add(name);
    } else if (!urgent.contains(name)) {
      backlog.add(name);
    }
    notifyAll();
  }

  synchronized int size() {
    return urgent.size() + backlog.size() + taken.size();
  }

  private void work(Consumer<String> work) {
    try {
      while (true) {
        String name = take();
        try {
          work.accept(name);
        } finally {
          done(name);
        }
      }
    } catch (InterruptedException e) {
      // Only close() interrupts, and it wants the thread to end.
    }
  }

  private synchronized String take() throws InterruptedException {
    while (!closed) {
      for (Set<String> waiting : List.of(urgent, backlog)) {
        for (Iterator<String> names = waiting.iterator(); names.hasNext(); ) {
          String name = names.next();
          if (taken.add(name)) {
            names.remove();
            return name;
          }
        }
      }
      wait();
    }
    throw new InterruptedException();
  }

  private synchronized void done(String name) {
    taken.remove(name);
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    workers.forEach(Thread::interrupt);
    try {
      for (Thread worker : workers) {
        worker.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
