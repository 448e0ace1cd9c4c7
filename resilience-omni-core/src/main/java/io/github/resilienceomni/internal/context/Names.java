package io.github.resilienceomni.internal.context;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The known spellings of one sort of name, each within its owner. Declared names stay; those that
 * were only used are dropped when one-off names fill the table. Thread-safe.
 */
final class Names {
  private record Key(String owner, String lowerCase) {
    static Key of(String owner, String name) {
      return new Key(owner, name.toLowerCase(Locale.ROOT));
    }
  }

  /** No name is blank. */
  private static final String SEVERAL = "";

  private final String sort;
  private final int mostUsed;
  private final Map<Key, String> declared = new ConcurrentHashMap<>();
  private final Map<Key, String> used = new ConcurrentHashMap<>();

  Names(String sort, int mostUsed) {
    this.sort = sort;
    this.mostUsed = mostUsed;
  }

  /** Rejects another spelling of a known name, and remembers nothing. */
  void check(String owner, String name) {
    Key key = Key.of(owner, name);
    String known = declared.get(key);
    rejectOther(owner, name, known != null ? known : used.get(key));
  }

  void declare(String owner, String name) {
    check(owner, name);
    rejectOther(owner, name, declared.putIfAbsent(Key.of(owner, name), name));
  }

  void use(String owner, String name) {
    Key key = Key.of(owner, name);
    String known = declared.get(key);
    rejectOther(owner, name, known != null ? known : remember(key, name));
  }

  /** Like {@link #use}, but a second spelling makes every spelling of that name pass. */
  void tolerate(String owner, String name) {
    Key key = Key.of(owner, name);
    if (isOther(name, remember(key, name))) {
      used.replace(key, SEVERAL);
    }
  }

  void forget(String owner, String name) {
    used.remove(Key.of(owner, name), name);
  }

  /** Returns the spelling that was there before. */
  private @Nullable String remember(Key key, String name) {
    String known = used.get(key);
    if (known != null) {
      return known;
    }
    if (used.size() >= mostUsed) {
      used.clear();
    }
    return used.putIfAbsent(key, name);
  }

  private static boolean isOther(String name, @Nullable String known) {
    return known != null && !known.equals(name) && !known.equals(SEVERAL);
  }

  private void rejectOther(String owner, String name, @Nullable String known) {
    if (isOther(name, known)) {
      String of = owner.isEmpty() ? "" : " of provider '" + owner + "'";
      throw new IllegalArgumentException(
          sort
              + " '"
              + name
              + "'"
              + of
              + " differs only in case from '"
              + known
              + "', which is in use");
    }
  }
}
