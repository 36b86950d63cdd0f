package io.gpulabels.nvml;

import com.sun.jna.Function;
import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A loaded {@code libnvidia-ml.so.1}, for one thread and one pass. It is unloaded on close, so that
 * an upgraded driver's library is picked up and the old one's mount is not held busy.
 */
final class NvmlLibrary implements AutoCloseable {
  private static final int SCRATCH_BYTES = 1024;
  private static final int RTLD_LAZY_AND_LOCAL = 1;
  // JNA shares instances by name and options. An option of our own keeps close() from unloading
  // the library under another user of JNA in this process.
  private static final Map<String, Object> OPTIONS =
      Map.of(Library.OPTION_OPEN_FLAGS, RTLD_LAZY_AND_LOCAL, "owner", "io.gpulabels");

  private final NativeLibrary library;
  private final Map<String, Function> functions = new HashMap<>();
  private final Memory scratch = new Memory(SCRATCH_BYTES);

  /** Throws {@link UnsatisfiedLinkError} if the library cannot be loaded. */
  NvmlLibrary(String nameOrPath) {
    library = NativeLibrary.getInstance(nameOrPath, OPTIONS);
  }

  /** Returns zeroed memory for a call's results, which lasts until this is next called. */
  Memory scratch() {
    scratch.clear();
    return scratch;
  }

  /** Calls a function that returns {@code nvmlReturn_t}. Symbols are resolved one by one. */
  void call(String name, Object... arguments) throws NvmlException {
    Function function = function(name);
    if (function == null) {
      throw new NvmlException(name, NvmlException.FUNCTION_NOT_FOUND, "not in this library");
    }
    int code = function.invokeInt(arguments);
    if (code != 0) {
      Function describe = function("nvmlErrorString");
      String text = describe == null ? "failed" : describe.invokeString(new Object[] {code}, false);
      throw new NvmlException(name, code, text);
    }
  }

  private @Nullable Function function(String name) {
    try {
      return functions.computeIfAbsent(name, library::getFunction);
    } catch (UnsatisfiedLinkError e) {
      return null;
    }
  }

  @Override
  public void close() {
    scratch.close();
    library.close();
  }
}
