package io.coppice.catalog.model;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// What GRANT gives, in the order in which PostgreSQL lists it.
public enum Privilege {
    INSERT('a'),
    SELECT('r'),
    UPDATE('w'),
    DELETE('d'),
    TRUNCATE('D'),
    REFERENCES('x'),
    TRIGGER('t'),
    EXECUTE('X'),
    USAGE('U'),
    CREATE('C'),
    TEMPORARY('T'),
    CONNECT('c'),
    MAINTAIN('m');

    /// Those that may be granted on single columns.
    public static final List<Privilege> OF_COLUMNS = List.of(INSERT, SELECT, UPDATE, REFERENCES);

    private final char letter;

    Privilege(char letter) {
        this.letter = letter;
    }

    public static Optional<Privilege> named(String word) {
        return word.equals("temp")
                ? Optional.of(TEMPORARY)
                : Stream.of(values())
                        .filter(privilege -> privilege.name().equalsIgnoreCase(word))
                        .findFirst();
    }

    /// As an `aclitem` spells it.
    public char letter() {
        return letter;
    }
}
