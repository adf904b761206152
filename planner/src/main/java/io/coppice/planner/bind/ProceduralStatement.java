package io.coppice.planner.bind;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.SqlType;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Procedural;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement or an expression of PL/pgSQL, whose variables are its parameters.
///
/// @param types those that the variables have now; plain `record` for one that is not assigned yet
/// @param target the type that its one column is converted to, if any
/// @param rowSource for an INSERT that is to run once for many values of its variables, the session's rows that hold them
/// @param ofCursor whether it is to give [CursorRows] after its own columns
public record ProceduralStatement(
        Procedural.Sql sql,
        List<SqlType> types,
        VariableCollations collations,
        Procedural.Conflict conflict,
        @Nullable SqlType target,
        @Nullable String rowSource,
        boolean ofCursor) {

    public ProceduralStatement(
            Procedural.Sql sql,
            List<SqlType> types,
            VariableCollations collations,
            Procedural.Conflict conflict,
            @Nullable SqlType target) {
        this(sql, types, collations, conflict, target, null, false);
    }

    public ProceduralStatement forEachRowOf(String source) {
        return new ProceduralStatement(sql, types, collations, conflict, target, source, ofCursor);
    }

    public ProceduralStatement forCursor() {
        return new ProceduralStatement(sql, types, collations, conflict, target, rowSource, true);
    }

    /// The variables and their fields that it reads, which only binding can tell from columns.
    public List<Procedural.Target> variablesRead(PlanningContext context) {
        BindContext binding = new BindContext(context, types);
        binding.procedural = this;
        var _ = new ProceduralBinder(binding, this).bind();
        return binding.variablesRead.values().stream()
                .distinct()
                .sorted(
                        Comparator.comparingInt(
                                each ->
                                        each.field() == null
                                                ? each.variable().slot()
                                                : Integer.MAX_VALUE))
                .toList();
    }

    /// With its types, this decides its plan. No statement of a client has this text.
    public String key() {
        StringBuilder key =
                new StringBuilder("PLPGSQL ")
                        .append(conflict)
                        .append(' ')
                        .append(rowSource)
                        .append(ofCursor ? " CURSOR " : " ");
        for (Procedural.Visible each : sql.variables()) {
            key.append(each.label()).append('\0').append(each.name()).append('\0');
            key.append(numberOf(each)).append('\0');
            key.append(collations.describe(each.variable().slot())).append('\0');
        }
        return key.append(sql.text()).toString();
    }

    /// The variable, or the field of one, that a name stands for. Null if none.
    ///
    /// @param isColumn whether it stands for a column too
    @Nullable Expression meaningOf(List<String> names, int position, boolean isColumn) {
        if (isColumn && conflict == Procedural.Conflict.USE_COLUMN) {
            return null;
        }
        Expression meaning = meaningOf(names, position, isColumn, sql.variables());
        if (meaning != null && isColumn && conflict == Procedural.Conflict.ERROR) {
            throw SqlError.of(
                            SqlState.AMBIGUOUS_COLUMN,
                            "column reference \"%s\" is ambiguous",
                            String.join(".", names))
                    .detail("It could refer to either a PL/pgSQL variable or a table column.");
        }
        return meaning;
    }

    private @Nullable Expression meaningOf(
            List<String> names,
            int position,
            boolean isColumn,
            List<Procedural.Visible> variables) {
        for (int i = 0; i < variables.size(); i++) {
            Procedural.Visible each = variables.get(i);
            boolean labelled =
                    names.size() > 1
                            && names.getFirst().equals(each.label())
                            && names.get(1).equals(each.name());
            if (!labelled && !names.getFirst().equals(each.name())) {
                continue;
            }
            List<String> fields = names.subList(labelled ? 2 : 1, names.size());
            Expression variable = new Expression.Parameter(numberOf(each), position);

            if (fields.isEmpty()) {
                return variable;
            }
            if (fields.size() == 1 && hasField(i, fields.getFirst(), isColumn)) {
                return new Expression.FieldSelection(variable, fields.getFirst(), position);
            }
        }
        return null;
    }

    /// All the names of one variable are one parameter, so that GROUP BY can match them.
    private int numberOf(Procedural.Visible name) {
        int index = 0;
        while (sql.variables().get(index).variable().slot() != name.variable().slot()) {
            index++;
        }
        return index + 1;
    }

    /// The variable, or the field of one, that an expression just names. Null for any other.
    public Procedural.@Nullable Target targetOf(@Nullable Expression written) {
        Expression meaning =
                written instanceof Expression.ColumnRef(var names, int position)
                        ? meaningOf(names, position, false)
                        : written;
        return switch (meaning) {
            case Expression.Parameter(int number, _) ->
                    new Procedural.Target(sql.variables().get(number - 1).variable(), null);
            case Expression.FieldSelection(Expression.Parameter(int number, _), var field, _) ->
                    new Procedural.Target(sql.variables().get(number - 1).variable(), field);
            case null, default -> null;
        };
    }

    /// A record must have the field, unless the name can mean a column instead.
    private boolean hasField(int variable, String field, boolean isColumn) {
        SqlType type = types.get(variable);
        CompositeType row = CompositeType.fieldsOf(type);
        if (isColumn || (row == null && !type.equals(SqlType.RECORD))) {
            return row != null && row.names().contains(field);
        }
        var _ = placeOf(field, sql.variables().get(variable).name(), type);
        return true;
    }

    /// That of a field in a variable of some type.
    public static int placeOf(String field, String variable, SqlType type) {
        CompositeType row = CompositeType.fieldsOf(type);
        if (type.equals(SqlType.RECORD)) {
            throw unassigned(variable);
        }
        int place = row == null ? -1 : row.names().indexOf(field);
        if (place < 0 && type.isUserDefined() && Keywords.SYSTEM_COLUMNS.contains(field)) {
            throw SqlError.unsupported("system column \"%s\" of a record", field)
                    .hint("A trigger has its table in TG_RELID.");
        }
        if (place < 0) {
            throw SqlError.of(
                    SqlState.UNDEFINED_COLUMN,
                    "record \"%s\" has no field \"%s\"",
                    variable,
                    field);
        }
        return place;
    }

    public static SqlError unassigned(String variable) {
        return SqlError.of(
                        SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                        "record \"%s\" is not assigned yet",
                        variable)
                .detail("The tuple structure of a not-yet-assigned record is indeterminate.");
    }
}
