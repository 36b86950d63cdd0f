package io.gpulabels.nvml;

import com.sun.jna.Function;
import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A loaded {@code libnvidia-ml.so.1}, for one thread at a time. */
final class NvmlLibrary {
  private static final int SCRATCH_BYTES = 1024;
  private static final int RTLD_LAZY_AND_LOCAL = 1;
  // JNA shares instances by name and options. An option of our own keeps unload() from pulling the
  // library from under another user of JNA in this process.
  private static final Map<String, Object> OPTIONS =
      Map.of(Library.OPTION_OPEN_FLAGS, RTLD_LAZY_AND_LOCAL, "owner", "io.gpulabels");

  private final String name;
  private final NativeLibrary library;
  private final Map<String, Optional<Function>> functions = new HashMap<>();
  private final Memory scratch = new Memory(SCRATCH_BYTES);
  private final Path file;
  private final List<Object> stamp;

  /**
   * Throws {@link UnsatisfiedLinkError} if the library cannot be loaded, or is not NVML.
   *
   * @param name an absolute path, or a bare name for the loader to find
   */
  NvmlLibrary(String name) {
    this.name = name;
    library = NativeLibrary.getInstance(name, OPTIONS);
    try {
      Function init = library.getFunction("nvmlInit_v2");
      file = Path.of(name.startsWith("/") ? name : fileOf(init));
    } catch (UnsatisfiedLinkError e) {
      unload();
      throw e;
    }
    stamp = FileStamp.of(file);
  }

  String name() {
    return name;
  }

  /** Returns whether the file is still the one that was loaded. A driver upgrade replaces it. */
  boolean isCurrent() {
    return stamp.equals(FileStamp.of(file));
  }

  /** Returns zeroed memory for a call's results, which lasts until this is next called. */
  Memory scratch() {
    scratch.clear();
    return scratch;
  }

  /** Calls a function that returns {@code nvmlReturn_t}. Symbols are resolved one by one. */
  void call(String function, Object... arguments) throws NvmlException {
    Optional<Function> found = functions.computeIfAbsent(function, this::find);
    if (found.isEmpty()) {
      throw new NvmlException(function, NvmlException.FUNCTION_NOT_FOUND, "not in this library");
    }
    int code = found.get().invokeInt(arguments);
    if (code != 0) {
      String text =
          functions
              .computeIfAbsent("nvmlErrorString", this::find)
              .map(describe -> describe.invokeString(new Object[] {code}, false))
              .orElse("failed");
      throw new NvmlException(function, code, text);
    }
  }

  void unload() {
    scratch.close();
    library.close();
  }

  private Optional<Function> find(String function) {
    try {
      return Optional.of(library.getFunction(function));
    } catch (UnsatisfiedLinkError e) {
      return Optional.empty();
    }
  }

  /** Asks the loader which file a function came from: the first field of {@code Dl_info}. */
  private String fileOf(Function function) {
    Memory info = scratch();
    NativeLibrary.getProcess().getFunction("dladdr").invokeInt(new Object[] {function, info});
    return info.getPointer(0).getString(0);
  }
}
