package io.coppice.sql.ast;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A statement of PL/pgSQL. Its variables are numbered already, and its SQL is parsed but not bound.
public sealed interface Procedural {
    /// A function's body. The first variables are its parameters, outputs included, then `FOUND`, and then `$0` if it has that.
    ///
    /// @param assignedFields for a trigger, those in which the row that it returns can differ from both `NEW` and `OLD`; null for any
    /// @param printsStrictParams null to go by the setting
    record Program(
            int variables,
            Step body,
            Conflict conflict,
            @Nullable Set<String> assignedFields,
            @Nullable Boolean printsStrictParams,
            Outline outline) {}

    /// What only the catalog and the settings can tell to be wrong in a body.
    ///
    /// @param declarations those of all its blocks and cursors, in order
    /// @param scalars the variables that stand where no row may
    /// @param shadowing the names that it declares where they already have a meaning
    record Outline(
            List<Declaration> declarations, List<Variable> scalars, List<String> shadowing) {}

    /// What a name means that is both a variable's and a column's.
    enum Conflict {
        ERROR,
        USE_VARIABLE,
        USE_COLUMN
    }

    /// @param title what an error's context calls it
    record Step(int line, String title, Procedural action) {}

    record Variable(int slot, String name, boolean constant, boolean notNull) {}

    /// A name under which SQL can reach a variable.
    ///
    /// @param label that of its block
    record Visible(String label, String name, Variable variable) {}

    /// A statement, or an expression as the query of its value.
    ///
    /// @param variables those that it may name: `$1` and up if it has any such, and then the innermost first
    /// @param path for the value of an assignment, the part of the last variable that it replaces
    record Sql(
            String text,
            Statement statement,
            List<Visible> variables,
            List<ColumnTarget.Step> path) {}

    /// A variable, or a field of one.
    record Target(Variable variable, @Nullable String field) {}

    record Into(boolean strict, List<Target> targets) {}

    /// Where the rows of a loop, a cursor or RETURN QUERY come from.
    sealed interface Source {}

    record Written(Sql sql) implements Source {}

    record Dynamic(Sql text, List<Sql> arguments) implements Source {}

    /// The query that a cursor was declared with.
    record Bound(CursorDefinition definition, List<Sql> arguments) implements Source {}

    record CursorDefinition(List<Declaration> parameters, Sql query, boolean scrolls) {}

    sealed interface DeclaredType {}

    record Named(TypeName name) implements DeclaredType {}

    /// `table%ROWTYPE`
    record OfRow(QualifiedName table, boolean array) implements DeclaredType {}

    /// `table.column%TYPE`
    record OfColumn(QualifiedName table, String column, boolean array) implements DeclaredType {}

    /// `variable%TYPE`
    record OfVariable(Target of, boolean array) implements DeclaredType {}

    record Declaration(
            int line,
            Variable variable,
            DeclaredType type,
            @Nullable String collation,
            @Nullable Sql initial) {}

    /// @param conditions SQLSTATEs, of which one that ends in 000 stands for its class; none for OTHERS
    record Handler(List<String> conditions, boolean others, List<Step> body) {}

    /// @param error `SQLSTATE` and `SQLERRM`, if it has handlers
    record Block(
            String label,
            List<Declaration> declarations,
            List<Step> body,
            List<Handler> handlers,
            List<Variable> error)
            implements Procedural {}

    record Assign(Target target, Sql value) implements Procedural {}

    record Branch(Sql condition, List<Step> body) {}

    record If(List<Branch> branches, List<Step> otherwise) implements Procedural {}

    /// @param subject with the variable that holds it for the conditions, unless the CASE is a searched one
    record Case(@Nullable Assign subject, List<Branch> branches, @Nullable List<Step> otherwise)
            implements Procedural {}

    record Loop(String label, @Nullable Sql condition, List<Step> body) implements Procedural {}

    record ForRange(
            String label,
            Variable counter,
            Sql from,
            Sql to,
            @Nullable Sql step,
            boolean reverse,
            List<Step> body)
            implements Procedural {}

    /// @param cursor that which it opens, if any; its target is then a record of its own
    record ForRows(
            String label,
            List<Target> targets,
            Source source,
            @Nullable Variable cursor,
            List<Step> body)
            implements Procedural {}

    record ForEach(String label, List<Target> targets, int slice, Sql array, List<Step> body)
            implements Procedural {}

    /// EXIT or CONTINUE.
    ///
    /// @param label empty for the innermost loop
    record Jump(boolean exits, String label, @Nullable Sql condition) implements Procedural {}

    record Return(@Nullable Sql value) implements Procedural {}

    record ReturnNext(@Nullable Sql value) implements Procedural {}

    record ReturnQuery(Source source) implements Procedural {}

    enum Level {
        DEBUG,
        LOG,
        INFO,
        NOTICE,
        WARNING,
        EXCEPTION
    }

    enum RaiseOption {
        ERRCODE,
        MESSAGE,
        DETAIL,
        HINT,
        COLUMN,
        CONSTRAINT,
        DATATYPE,
        TABLE,
        SCHEMA
    }

    record Using(RaiseOption option, Sql value) {}

    /// @param condition a condition's name or a SQLSTATE
    /// @param message the pieces of its format, between which the arguments go; or none
    record Raise(
            Level level,
            @Nullable String condition,
            List<String> message,
            List<Sql> arguments,
            List<Using> options)
            implements Procedural {}

    /// RAISE on its own.
    record RaiseAgain() implements Procedural {}

    record Assert(Sql condition, @Nullable Sql message) implements Procedural {}

    record Perform(Sql query) implements Procedural {}

    /// A statement of SQL, or EXECUTE.
    record Run(Source source, @Nullable Into into) implements Procedural {}

    enum Item {
        ROW_COUNT,
        PG_ROUTINE_OID,
        PG_CONTEXT,
        RETURNED_SQLSTATE,
        MESSAGE_TEXT,
        PG_EXCEPTION_DETAIL,
        PG_EXCEPTION_HINT,
        PG_EXCEPTION_CONTEXT,
        COLUMN_NAME,
        CONSTRAINT_NAME,
        PG_DATATYPE_NAME,
        TABLE_NAME,
        SCHEMA_NAME;

        /// Whether GET STACKED DIAGNOSTICS has it.
        public boolean isStacked() {
            return compareTo(RETURNED_SQLSTATE) >= 0;
        }
    }

    record Diagnostic(Target target, Item item) {}

    record GetDiagnostics(boolean stacked, List<Diagnostic> items) implements Procedural {}

    record Open(Variable cursor, Source source, boolean scrolls) implements Procedural {}

    /// FETCH, or without targets MOVE.
    record Fetch(
            Variable cursor,
            Utility.Fetch.Direction direction,
            long count,
            @Nullable Sql computedCount,
            List<Target> targets)
            implements Procedural {}

    record Close(Variable cursor) implements Procedural {}

    /// COMMIT or ROLLBACK.
    record EndTransaction(TransactionControl command) implements Procedural {}
}
