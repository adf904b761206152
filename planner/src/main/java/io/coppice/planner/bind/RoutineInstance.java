package io.coppice.planner.bind;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.print.DefinitionPrinter;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Statement;
import io.coppice.sql.parser.Parser;
import io.coppice.sql.parser.ProceduralHeader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A function, with the types that one call gives its arguments and its result.
///
/// @param collation that of the call's arguments, which all text in the body starts with; null for the default one
public record RoutineInstance(
        Routine routine, List<SqlType> argumentTypes, SqlType result, @Nullable String collation) {
    /// A body that was bound when it was defined has its collations from then.
    public RoutineInstance {
        collation = routine.body() instanceof Routine.BoundSql ? null : collation;
    }

    /// That of a function which is not polymorphic.
    public static RoutineInstance of(Routine routine) {
        return new RoutineInstance(routine, routine.inputTypes(), routine.resultShape(), null);
    }

    /// Reads a body in PL/pgSQL.
    public Procedural.Program program() {
        ProceduralHeader header =
                new ProceduralHeader(
                        routine.name(),
                        routine.isTrigger()
                                ? ProceduralHeader.OF_TRIGGER
                                : Lists.map(routine.parameters(), Routine.Parameter::name),
                        !routine.outputs().isEmpty(),
                        routine.returnsSet(),
                        returnsVoid(),
                        hasResultVariable(),
                        routine.procedure());
        try {
            return Parser.program(((Routine.Plpgsql) routine.body()).text(), header);
        } catch (SqlError error) {
            throw error.within("compilation of PL/pgSQL function \"" + routine.name() + "\"");
        }
    }

    /// Whether a body in PL/pgSQL has `$0`, a variable of the type that its polymorphic result stands for.
    public boolean hasResultVariable() {
        return routine.result().polymorphic() && routine.outputs().isEmpty();
    }

    /// Reads a body in SQL. One in another language has none that could be inlined.
    public List<Statement> statements(Catalog catalog) {
        return switch (routine.body()) {
            case Routine.Plpgsql _, Routine.Aggregate _, Routine.Native _ -> List.of();
            case Routine.SqlText(var text) -> Lists.map(Parser.parse(text), Sourced::node);
            case Routine.BoundSql bound ->
                    Lists.map(
                            bound.statements(),
                            each -> {
                                String sql =
                                        DefinitionPrinter.exact(catalog).print(each, List.of());
                                return Parser.parse(sql).getFirst().node();
                            });
        };
    }

    public boolean returnsVoid() {
        return result.kind() == TypeKind.VOID;
    }

    /// Fails unless the last of the statements could give the result.
    public void requireResult(List<Statement> statements) {
        if (!returnsVoid()
                && (statements.isEmpty() || !(statements.getLast() instanceof Plannable))) {
            throw noResult();
        }
    }

    SqlError noResult() {
        return mismatch()
                .detail(
                        "Function's final statement must be SELECT or INSERT/UPDATE/DELETE/MERGE RETURNING.");
    }

    SqlError mismatch() {
        return SqlError.of(
                SqlState.INVALID_FUNCTION_DEFINITION,
                "return type mismatch in function declared to return %s",
                result.displayName());
    }

    /// An error of the body, as its caller is told of it. A position would be taken for one in the caller's text.
    public SqlError blame(SqlError error) {
        SqlError.Report report = error.report();
        if (!report.fields().containsKey(SqlError.Field.POSITION)
                && report.fields().containsKey(SqlError.Field.CONTEXT)) {
            return error;
        }
        Map<SqlError.Field, String> fields = new HashMap<>(report.fields());
        fields.remove(SqlError.Field.POSITION);
        fields.putIfAbsent(SqlError.Field.CONTEXT, "SQL function \"" + routine.name() + "\"");
        SqlError blamed = new SqlError.Report(report.state(), report.message(), fields).toError();
        Stream.of(error.getSuppressed()).forEach(blamed::addSuppressed);
        return blamed;
    }

    /// What a name that is no column's means in the body: an argument or a field of one. Null if neither.
    @Nullable Expression meaningOf(List<String> names, int position) {
        boolean qualified =
                names.size() > 1
                        && names.getFirst().equals(routine.name())
                        && numberOf(names.get(1)) > 0;
        List<String> path = qualified ? names.subList(1, names.size()) : names;
        if (numberOf(path.getFirst()) == 0 || path.size() > 2) {
            return null;
        }
        Expression argument = new Expression.Parameter(numberOf(path.getFirst()), position);
        return path.size() == 1
                ? argument
                : new Expression.FieldSelection(argument, path.getLast(), position);
    }

    private int numberOf(String name) {
        return Lists.map(routine.inputs(), Routine.Parameter::name).indexOf(name) + 1;
    }
}
