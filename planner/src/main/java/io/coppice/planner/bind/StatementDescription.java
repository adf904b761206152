package io.coppice.planner.bind;

import io.coppice.engine.types.SqlType;
import io.coppice.planner.access.RequiredPrivilege;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// What binding learns about a statement.
///
/// @param returnsRows false for a write without RETURNING, whose result rows have no columns and are only counted
/// @param parameterTypes as declared or inferred
/// @param relationsNamed the oids of the tables and views that its own text names
/// @param writes whether it changes or locks rows anywhere, in a WITH clause too
/// @param needs the privileges that each execution must check
/// @param procedure for a CALL, whose inputs the columns then are
/// @param scrolls for the query of a cursor, whether that goes backward unless it is told otherwise
public record StatementDescription(
        Command command,
        boolean returnsRows,
        List<ResultColumn> columns,
        List<SqlType> parameterTypes,
        Set<Long> relationsNamed,
        boolean writes,
        Set<RequiredPrivilege> needs,
        List<StatementTrigger> triggers,
        @Nullable ProcedureCall procedure,
        boolean scrolls) {
    public enum Command {
        SELECT,
        INSERT,
        UPDATE,
        DELETE,
        MERGE
    }
}
