// Transposes matrices on virtual threads, each of which also makes a mistake and prints its message.
// With Java 22 or later, and tblob on LD_LIBRARY_PATH:
//   java --enable-native-access=ALL-UNNAMED Client.java
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.*;
import java.util.stream.IntStream;

public class Client {
  static final SymbolLookup LIBRARY = SymbolLookup.libraryLookup("libtblob.so.1", Arena.global());
  static final MethodHandle LAST_ERROR = link("tb_last_error", FunctionDescriptor.of(ADDRESS));
  static final MethodHandle RELEASE = link("tb_release", FunctionDescriptor.ofVoid(ADDRESS));
  static final MethodHandle WRAP =
      withStatus("tb_wrap", ADDRESS, ADDRESS, JAVA_INT, JAVA_INT, ADDRESS, ADDRESS);
  static final MethodHandle TRANSPOSE = withStatus("tb_transpose", ADDRESS, ADDRESS);
  static final MethodHandle COPY = withStatus("tb_copy", ADDRESS, ADDRESS, ADDRESS);
  static final int TB_FLOAT32 = 0;

  static MethodHandle link(String name, FunctionDescriptor type) {
    return Linker.nativeLinker().downcallHandle(LIBRARY.find(name).orElseThrow(), type);
  }

  static MethodHandle withStatus(String name, MemoryLayout... parameters) {
    return link(name, FunctionDescriptor.of(JAVA_INT, parameters));
  }

  static final ExecutorService PLATFORM_THREADS =
      Executors.newFixedThreadPool(
          Runtime.getRuntime().availableProcessors(), Thread.ofPlatform().daemon().factory());

  /**
   * A failed call's message is held by the system thread that made it, and a virtual thread may
   * change its own between two calls. So it has both run on a platform thread.
   */
  static void call(MethodHandle function, Object... arguments) {
    Executor where = Thread.currentThread().isVirtual() ? PLATFORM_THREADS : Runnable::run;
    String error = CompletableFuture.supplyAsync(() -> errorOf(function, arguments), where).join();
    if (error != null) throw new IllegalArgumentException(error);
  }

  static String errorOf(MethodHandle function, Object[] arguments) {
    try {
      if (!(function.invokeWithArguments(arguments) instanceof Integer status) || status == 0)
        return null;
      return ((MemorySegment) LAST_ERROR.invokeExact()).reinterpret(Long.MAX_VALUE).getString(0);
    } catch (Throwable cause) {
      throw new IllegalStateException(cause);
    }
  }

  /** A handle that is released when the arena of its memory is closed. */
  record Tensor(Arena arena, MemorySegment handle) {
    static Tensor adopt(Arena arena, MemorySegment out) {
      return new Tensor(arena, out.get(ADDRESS, 0).reinterpret(arena, h -> call(RELEASE, h)));
    }

    static Tensor wrap(Arena arena, MemorySegment floats, long... shape) {
      MemorySegment extents = arena.allocateFrom(JAVA_LONG, shape), out = arena.allocate(ADDRESS);
      call(WRAP, floats, extents, shape.length, TB_FLOAT32, NULL, out);
      return adopt(arena, out);
    }

    Tensor transpose() {
      MemorySegment out = arena.allocate(ADDRESS);
      call(TRANSPOSE, handle, out);
      return adopt(arena, out);
    }

    void copyFrom(Tensor source) {
      call(COPY, handle, source.handle, NULL);
    }
  }

  static String request(int columns) {
    try (Arena arena = Arena.ofShared()) {
      MemorySegment values = arena.allocate(JAVA_FLOAT, 2 * columns);
      MemorySegment result = arena.allocate(JAVA_FLOAT, 2 * columns);
      for (int i = 0; i < 2 * columns; i++) values.setAtIndex(JAVA_FLOAT, i, i);
      Tensor matrix = Tensor.wrap(arena, values, 2, columns);
      Tensor output = Tensor.wrap(arena, result, columns, 2);
      output.copyFrom(matrix.transpose());
      float[] got = result.toArray(JAVA_FLOAT);
      String line = "%d: %.0f %.0f %.0f; ".formatted(columns, got[0], got[1], got[2]);
      try {
        output.copyFrom(matrix);
        return line;
      } catch (IllegalArgumentException refusal) {
        return line + refusal.getMessage();
      }
    }
  }

  public static void main(String[] arguments) throws Exception {
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      var lines = IntStream.range(3, 500).mapToObj(n -> threads.submit(() -> request(n))).toList();
      for (Future<String> line : lines) System.out.println(line.get());
    }
  }
}
