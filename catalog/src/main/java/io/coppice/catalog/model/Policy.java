package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Which rows of a table some roles may see or write. Each condition has the table as its first range.
///
/// @param permissive whether it adds rows to those of other policies; otherwise it takes some away
/// @param roles their oids, or only `Role.PUBLIC`
/// @param using what a stored row must meet
/// @param check what a new row must meet, in place of `using`
@Stored(fields = "oid name permissive command roles using check")
public record Policy(
        long oid,
        String name,
        boolean permissive,
        Command command,
        List<Long> roles,
        @Nullable Definition using,
        @Nullable Definition check) {
    public enum Command {
        ALL,
        SELECT,
        INSERT,
        UPDATE,
        DELETE
    }

    public boolean isFor(Command other) {
        return command == Command.ALL || command == other;
    }

    public List<ObjectAddress> references() {
        return Stream.of(using, check)
                .filter(Objects::nonNull)
                .flatMap(condition -> condition.references().stream())
                .toList();
    }

    public Policy withRoles(List<Long> others) {
        return new Policy(oid, name, permissive, command, List.copyOf(others), using, check);
    }

    Policy map(UnaryOperator<Term> terms) {
        return new Policy(
                oid,
                name,
                permissive,
                command,
                roles,
                using == null ? null : using.map(terms),
                check == null ? null : check.map(terms));
    }
}
