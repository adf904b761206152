package io.coppice.coordinator.procedural;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.expr.ScalarCompiler;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.ExtraCheck;
import io.coppice.planner.bind.NameResolver;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.bind.ProceduralStatement;
import io.coppice.planner.bind.QueryBinding;
import io.coppice.planner.bind.ResultColumn;
import io.coppice.planner.bind.VariableCollations;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.Procedural.Sql;
import io.coppice.sql.ast.Procedural.Target;
import io.coppice.sql.ast.Procedural.Variable;
import io.coppice.sql.ast.Procedural.Visible;
import io.coppice.sql.parser.Parser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The variables of one call, and the expressions over them.
final class CallFrame {
    static final Value UNSET = new Value(SqlType.TEXT, null);
    private static final Sql CONVERSION =
            new Sql(
                    "SELECT $1",
                    Parser.query("SELECT $1"),
                    List.of(new Visible("", "", new Variable(0, "", false, false))),
                    List.of());

    private final Procedural.Program program;
    private final ExpressionCache expressions;

    /// Null for a variable that takes a value of any type.
    private final @Nullable SqlType[] declared;

    private final Value[] values;
    private final int found;
    private ProceduralHost host;
    private @Nullable HeldInserts held;
    private VariableCollations collations = VariableCollations.NONE;

    /// The text of the statement of SQL that is under way.
    private @Nullable String running;

    /// Null once the host has been used, which alone can change it.
    private @Nullable PlanningContext planning;

    CallFrame(
            Procedural.Program program,
            int parameters,
            ExpressionCache expressions,
            ProceduralHost host) {
        this.expressions = expressions;
        this.host = host;
        this.program = program;
        declared = new SqlType[program.variables()];
        values = new Value[program.variables()];
        Arrays.fill(values, UNSET);
        found = parameters;
        define(found, SqlType.BOOL, false);
    }

    void holdInserts(@Nullable HeldInserts into) {
        held = into;
    }

    @Nullable HeldInserts heldInserts() {
        return held;
    }

    ProceduralHost host() {
        if (held != null) {
            throw new HeldInserts.Abandoned();
        }
        planning = null;
        return host;
    }

    void checkCancelled() {
        host.checkCancelled();
    }

    CallStack callStack() {
        return host.callStack();
    }

    /// Runs a statement of SQL. An error that points into it needs no line to say which.
    <T> T within(String text, Supplier<T> work) {
        running = text;
        try {
            return work.get();
        } catch (SqlError error) {
            boolean located = error.report().fields().containsKey(SqlError.Field.POSITION);
            throw located ? error : error.within(lineFor(text));
        } finally {
            running = null;
        }
    }

    /// As a line of a context.
    @Nullable String runningStatement() {
        return running == null ? null : lineFor(running);
    }

    private static String lineFor(String statement) {
        return "SQL statement \"" + statement + "\"";
    }

    boolean printsStrictParams() {
        Boolean own = program.printsStrictParams();
        return own != null
                ? own
                : planning().environment().enabled("plpgsql.print_strict_params", false);
    }

    void report(ExtraCheck check, SqlError finding) {
        check.report(
                finding,
                planning().environment(),
                warning -> host().report(Procedural.Level.WARNING, warning));
    }

    /// @param input that of the call's arguments
    void collateBy(@Nullable String input) {
        collations = VariableCollations.of(input);
    }

    void collate(Procedural.Declaration declaration, NameResolver names) {
        collations = collations.declaring(declaration, names);
    }

    /// Gives the fields of a record the collations of the columns that it has taken.
    void collate(Variable record, List<ResultColumn> columns) {
        collations = collations.holding(record.slot(), columns);
    }

    void setHost(ProceduralHost inner) {
        host = inner;
        planning = null;
    }

    PlanningContext planning() {
        if (planning == null) {
            planning = expressions.contextOf(host);
        }
        return planning;
    }

    /// Gives a variable its type, and a value that has it.
    void define(int slot, SqlType type, @Nullable Object boxed) {
        declared[slot] = type;
        values[slot] = Value.of(type, boxed);
    }

    void define(int slot, Value value) {
        declared[slot] = value.type();
        values[slot] = value;
    }

    void setFound(boolean value) {
        values[found] = new Value(SqlType.BOOL, value);
    }

    Value get(int slot) {
        return values[slot];
    }

    Value get(Target target) {
        Value whole = values[target.variable().slot()];
        if (target.field() == null) {
            return whole;
        }
        int place =
                ProceduralStatement.placeOf(target.field(), target.variable().name(), whole.type());
        return whole.isRow() ? whole.fields().get(place) : UNSET;
    }

    /// Null if it takes any.
    @Nullable SqlType typeOf(Target target) {
        Variable variable = target.variable();
        if (target.field() == null) {
            return declared[variable.slot()];
        }
        SqlType row = values[variable.slot()].type();
        return row.base()
                .parts()
                .get(ProceduralStatement.placeOf(target.field(), variable.name(), row));
    }

    /// Computes an expression, and assigns it.
    void assign(Target target, Sql expression) {
        SqlType type = typeOf(target);
        boolean ofRow = type == null || type.base().kind() == SqlType.RECORD.kind();
        if (!ofRow && target.field() == null && !target.variable().notNull()) {
            values[target.variable().slot()] = evaluate(expression, type);
            return;
        }
        assign(
                target,
                evaluate(
                        expression,
                        ofRow && expression.path().isEmpty() ? null : rowTypeOr(type, target)));
    }

    private SqlType rowTypeOr(@Nullable SqlType type, Target target) {
        return type == null || type.equals(SqlType.RECORD)
                ? values[target.variable().slot()].type()
                : type;
    }

    void assign(Target target, Value value) {
        Variable variable = target.variable();
        SqlType type = typeOf(target);
        Value converted = type == null ? value : convert(value, type);
        if (target.field() != null) {
            converted = withField(variable, target.field(), converted);
        }
        if (variable.notNull() && converted.boxed() == null) {
            throw SqlError.of(
                    SqlState.NULL_VALUE_NOT_ALLOWED,
                    "null value cannot be assigned to variable \"%s\" declared NOT NULL",
                    variable.name());
        }
        values[variable.slot()] = converted;
    }

    private Value withField(Variable variable, String field, Value value) {
        Value old = values[variable.slot()];
        CompositeType type = requireNonNull(CompositeType.fieldsOf(old.type()));
        List<Value> before = (old.isRow() ? old : Value.emptyRow(type)).fields();
        List<@Nullable Object> fields = boxed(before);
        fields.set(type.names().indexOf(field), value.boxed());
        return cast(new Value(type, type.row(fields)), old.type());
    }

    /// As an assignment converts. A row may have fewer or more fields than its new type.
    Value convert(Value value, SqlType type) {
        if (type.equals(SqlType.RECORD)) {
            if (value.boxed() != null && !value.isRow()) {
                throw SqlError.of(
                        SqlState.DATATYPE_MISMATCH,
                        "cannot assign non-composite value to a record variable");
            }
            return value.isRow() ? value : new Value(type, null);
        }
        CompositeType wanted = CompositeType.fieldsOf(type);
        if (wanted == null || !value.isRow() || value.type().equals(type)) {
            return cast(value, type);
        }
        List<Value> given = value.fields();
        List<Value> fields =
                Lists.generate(
                        wanted.parts().size(),
                        i ->
                                convert(
                                        i < given.size() ? given.get(i) : UNSET,
                                        wanted.parts().get(i)));
        return cast(new Value(wanted, wanted.row(boxed(fields))), type);
    }

    private Value cast(Value value, SqlType type) {
        if (value.type().equals(type)) {
            return value;
        }
        return value.boxed() == null && !type.hasDomain()
                ? new Value(type, null)
                : evaluate(CONVERSION, _ -> value, type);
    }

    static List<@Nullable Object> boxed(List<Value> values) {
        List<@Nullable Object> boxed = new ArrayList<>(values.size());
        values.forEach(value -> boxed.add(value.boxed()));
        return boxed;
    }

    boolean holds(Sql condition) {
        return Objects.equals(evaluate(condition, SqlType.BOOL).boxed(), true);
    }

    /// As the value's type writes it.
    @Nullable String textOf(Sql expression) {
        return textOf(evaluate(expression, null));
    }

    @Nullable String textOf(Value value) {
        return value.boxed() == null
                ? null
                : value.type().toText(value.boxed(), planning().environment().textContext());
    }

    /// @param target null to leave it the type that it has
    Value evaluate(Sql expression, @Nullable SqlType target) {
        return evaluate(expression, i -> variableOf(expression, i), target);
    }

    private Value evaluate(Sql expression, IntFunction<Value> variables, @Nullable SqlType target) {
        var _ = planning();
        ExpressionCache.Form form = expressions.find(expression, variables, collations, target);
        if (form == null) {
            List<SqlType> types =
                    Lists.generate(expression.variables().size(), i -> variables.apply(i).type());
            form =
                    expressions.compile(
                            new ProceduralStatement(
                                    expression, types, collations, program.conflict(), target),
                            host);
        }
        ScalarCompiler.ParameterSource arguments = i -> variables.apply(i).boxed();
        Value value =
                form.direct() != null
                        ? form.direct().evaluate(arguments)
                        : onlyValue(queryOf(form.statement(), arguments));
        return target == null ? value : new Value(target, value.boxed());
    }

    private Value onlyValue(ProceduralHost.Query query) {
        FirstRows rows = new FirstRows(2);
        host().run(query, rows::of);
        List<SqlType> columns = rows.type().parts();
        if (columns.size() != 1) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "query returned %d columns", columns.size());
        }
        if (rows.hasSeveral()) {
            throw SqlError.of(SqlState.CARDINALITY_VIOLATION, "query returned more than one row");
        }
        return rows.firstOrNulls().fields().getFirst();
    }

    /// A statement with the values that its variables have now.
    ProceduralHost.Query queryOf(Sql sql) {
        return queryOf(statementOf(sql), i -> variableOf(sql, i).boxed());
    }

    /// The same for a query that a cursor is to read.
    ProceduralHost.Query cursorQueryOf(Sql sql) {
        return queryOf(statementOf(sql).forCursor(), i -> variableOf(sql, i).boxed());
    }

    ProceduralHost.Parameters parametersOf(Sql sql) {
        return new ProceduralHost.Parameters(
                QueryBinding.withVariablesOf(statementOf(sql)),
                boxed(Lists.generate(sql.variables().size(), i -> variableOf(sql, i))));
    }

    ProceduralStatement statementOf(Sql sql) {
        return new ProceduralStatement(sql, typesOf(sql), collations, program.conflict(), null);
    }

    private static ProceduralHost.Query queryOf(
            ProceduralStatement statement, ScalarCompiler.ParameterSource values) {
        List<@Nullable Object> arguments = new ArrayList<>();
        for (int i = 0; i < statement.types().size(); i++) {
            arguments.add(values.get(i));
        }
        return new ProceduralHost.Query(
                (planner, context) -> planner.planProcedural(statement, arguments, context),
                arguments);
    }

    private List<SqlType> typesOf(Sql sql) {
        return Lists.map(sql.variables(), each -> values[each.variable().slot()].type());
    }

    Value variableOf(Sql sql, int place) {
        return values[sql.variables().get(place).variable().slot()];
    }
}
