package io.coppice.coordinator.session;

import static java.util.Objects.requireNonNull;

import io.coppice.coordinator.system.SessionView;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/// A session's open portals by name. They end with the transaction or savepoint that made them.
final class Portals {
    private static final long BEFORE_THIS_TRANSACTION = -1;

    private record Open(Portal portal, long serial) {}

    /// A query may open and close cursors while it is being read.
    private final Map<String, Open> byName = new ConcurrentHashMap<>();

    private long nextSerial;
    private long statementMark;
    private long unnamed;

    /// The unnamed portal gives way to a new one.
    void add(String name, Portal portal) {
        if (name.isEmpty()) {
            close(name);
        }
        if (byName.putIfAbsent(name, new Open(portal, nextSerial++)) != null) {
            throw SqlError.of(SqlState.DUPLICATE_CURSOR, "cursor \"%s\" already exists", name);
        }
    }

    /// For a cursor of PL/pgSQL that has none.
    String newName() {
        String name;
        do {
            name = "<unnamed portal " + ++unnamed + ">";
        } while (byName.containsKey(name));
        return name;
    }

    /// Begins an attempt at a statement that began at `mark`, and closes what an earlier attempt has opened.
    void startAttempt(long mark) {
        statementMark = mark;
        if (nextSerial > mark) {
            closeSince(mark);
        }
    }

    boolean predatesStatement(String name) {
        return requireNonNull(byName.get(name)).serial() < statementMark;
    }

    Optional<Portal> find(String name) {
        return Optional.ofNullable(byName.get(name)).map(Open::portal);
    }

    /// @param noun what the client calls it: cursor or portal
    Portal get(String name, String noun) {
        return find(name)
                .orElseThrow(
                        () ->
                                SqlError.of(
                                        SqlState.INVALID_CURSOR_NAME,
                                        "%s \"%s\" does not exist",
                                        noun,
                                        name));
    }

    List<SessionView.DeclaredCursor> declared() {
        return byName.values().stream()
                .map(open -> open.portal().declaration)
                .filter(Objects::nonNull)
                .toList();
    }

    CursorPosition positionOf(String name) {
        CursorPosition position = get(name, "cursor").position;
        boolean held = requireNonNull(byName.get(name)).serial() == BEFORE_THIS_TRANSACTION;
        if (position == null || held) {
            throw SqlError.of(
                    SqlState.INVALID_CURSOR_STATE,
                    held
                            ? "cursor \"%s\" is held from a previous transaction"
                            : "cursor \"%s\" was not declared with DECLARE",
                    name);
        }
        return position;
    }

    void close(String name) {
        Open open = byName.remove(name);
        if (open != null && open.portal().cursor != null) {
            open.portal().cursor.close();
        }
    }

    /// A point for [#closeSince].
    long mark() {
        return nextSerial;
    }

    void closeSince(long mark) {
        closeIf(open -> open.serial() >= mark && !open.portal().isPinned());
    }

    void closeAll() {
        closeIf(_ -> true);
    }

    /// Closes the portals that end here, and reads the rest of those that are held.
    void beforeCommit() {
        close(""); // Mostly the only one, and never held.
        closeIf(open -> !open.portal().holdable);
        List.copyOf(byName.values())
                .forEach(open -> requireNonNull(open.portal().cursor).readToEnd());
    }

    void afterCommit() {
        closeIf(open -> !open.portal().holdable); // Those that functions have opened meanwhile.

        byName.replaceAll((_, open) -> new Open(open.portal(), BEFORE_THIS_TRANSACTION));
    }

    private void closeIf(Predicate<Open> test) {
        if (!byName.isEmpty()) {
            Lists.map(
                            Lists.filter(byName.entrySet(), named -> test.test(named.getValue())),
                            Map.Entry::getKey)
                    .forEach(this::close);
        }
    }
}
