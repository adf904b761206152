package io.coppice.engine.textsearch;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlRow;
import io.coppice.engine.types.TextSearchConfig;
import io.coppice.engine.types.TypeKind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What `tsvector_update_trigger` does to a row.
///
/// @param arguments the vector's column, the configuration, and the columns of text
/// @param configInColumn whether the second names a column of type `regconfig`
public record VectorColumn(List<String> arguments, boolean configInColumn) {
    private static final int FIRST_SOURCE = 2;

    /// The columns of text.
    public List<String> sources() {
        return arguments.subList(Math.min(FIRST_SOURCE, arguments.size()), arguments.size());
    }

    public SqlRow fill(SqlRow row) {
        if (sources().isEmpty()) {
            throw SqlError.of(
                    SqlState.TRIGGER_PROTOCOL_VIOLATED,
                    "tsvector_update_trigger: arguments must be tsvector_field, ts_config, text_field1, ...");
        }
        int target = find(row, arguments.getFirst(), "tsvector ", "tsvector", TypeKind.TSVECTOR);
        TsVectorBuilder vector = new TsVectorBuilder(new TextAnalyzer(config(row)));
        for (String source : sources()) {
            int place =
                    find(
                            row,
                            source,
                            "",
                            "a character",
                            TypeKind.TEXT,
                            TypeKind.VARCHAR,
                            TypeKind.BPCHAR);
            Object text = row.values().get(place);
            if (text != null) {
                vector.add(text.toString());
            }
        }
        List<@Nullable Object> values = new ArrayList<>(row.values());
        values.set(target, vector.build().bytes());
        return new SqlRow(row.names(), row.types(), values);
    }

    private TextSearchConfig config(SqlRow row) {
        String name = arguments.get(1);
        if (!configInColumn) {
            if (!name.contains(".")) {
                throw SqlError.of(
                        SqlState.INVALID_PARAMETER_VALUE,
                        "text search configuration name \"%s\" must be schema-qualified",
                        name);
            }
            return TextSearchConfig.named(name);
        }
        int place = find(row, name, "configuration ", "regconfig", TypeKind.REGCONFIG);
        if (row.values().get(place) instanceof Long oid) {
            return TextSearchConfig.withOid(oid);
        }
        throw SqlError.of(
                SqlState.NULL_VALUE_NOT_ALLOWED,
                "configuration column \"%s\" must not be null",
                name);
    }

    private static int find(SqlRow row, String name, String role, String type, TypeKind... kinds) {
        int place = row.names().indexOf(name);
        if (place < 0) {
            throw SqlError.of(
                    SqlState.UNDEFINED_COLUMN, "%scolumn \"%s\" does not exist", role, name);
        }
        if (!List.of(kinds).contains(row.types().get(place).kind())) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH, "column \"%s\" is not of %s type", name, type);
        }
        return place;
    }
}
