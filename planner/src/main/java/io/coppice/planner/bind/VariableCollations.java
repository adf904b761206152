package io.coppice.planner.bind;

import io.coppice.engine.types.CompositeType;
import io.coppice.sql.ast.Procedural;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// The collations of the variables of one call in PL/pgSQL. Only those that hold text heed theirs.
///
/// @param input that of the call's arguments, which a variable has unless it has one of its own
/// @param own by slot, and then by the name of a record's field or by [#WHOLE]
public record VariableCollations(@Nullable String input, Map<Integer, Map<String, String>> own) {
    public static final VariableCollations NONE = new VariableCollations(null, Map.of());

    private static final String WHOLE = "";

    public static VariableCollations of(@Nullable String input) {
        return input == null ? NONE : new VariableCollations(input, Map.of());
    }

    @Nullable String find(Procedural.Target target) {
        Map<String, String> known = own.getOrDefault(target.variable().slot(), Map.of());
        return target.field() == null
                ? known.getOrDefault(WHOLE, input)
                : known.get(target.field());
    }

    /// With that of COLLATE, or of what `%TYPE` names.
    public VariableCollations declaring(Procedural.Declaration declaration, NameResolver names) {
        String collation =
                declaration.collation() != null
                        ? declaration.collation()
                        : switch (declaration.type()) {
                            case Procedural.Named _, Procedural.OfRow _ -> input;
                            case Procedural.OfVariable(var target, _) -> find(target);
                            case Procedural.OfColumn(var table, var column, _) ->
                                    ofColumn(names.rowType(table), column, names);
                        };
        return with(
                declaration.variable().slot(),
                Objects.equals(collation, input)
                        ? Map.of()
                        : Map.of(WHOLE, Objects.requireNonNullElse(collation, Collation.DEFAULT)));
    }

    private static @Nullable String ofColumn(CompositeType row, String column, NameResolver names) {
        Collation collation =
                Collation.ofField(row, row.names().indexOf(column), names.context().catalog());
        return collation == null ? null : collation.name();
    }

    /// With a record that has taken a row of these columns.
    public VariableCollations holding(int slot, List<ResultColumn> columns) {
        Map<String, String> fields = Map.of();
        for (ResultColumn column : columns) {
            if (column.collation() != null && column.collation().rival() == null) {
                fields = new TreeMap<>(fields);
                fields.put(column.name(), column.collation().name());
            }
        }
        return with(slot, fields);
    }

    private VariableCollations with(int slot, Map<String, String> collations) {
        if (own.getOrDefault(slot, Map.of()).equals(collations)) {
            return this;
        }
        Map<Integer, Map<String, String>> next = new HashMap<>(own);
        next.put(slot, collations);
        next.values().removeIf(Map::isEmpty);
        return new VariableCollations(input, next);
    }

    /// All that it says of a variable, for the key of a plan.
    String describe(int slot) {
        return input == null && own.isEmpty() ? "" : input + " " + own.get(slot);
    }
}
