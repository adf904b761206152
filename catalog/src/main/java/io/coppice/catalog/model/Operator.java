package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import java.util.List;

/// A symbol that a user has given to a function.
///
/// @param operands the oids of the function's one or two types of input
@Stored(tag = "Operator", fields = "oid schema name operands routine")
public record Operator(long oid, long schema, String name, List<Long> operands, long routine)
        implements Entry {
    /// With an oid after it, this stands in a definition for the schema of just that operator.
    public static final String EXACT_QUALIFIER = "pg_operator_";

    public Routine function(Catalog catalog) {
        return (Routine) catalog.find(routine).orElseThrow();
    }

    public Operator in(long otherSchema) {
        return new Operator(oid, otherSchema, name, operands, routine);
    }

    /// With its schema, this identifies it.
    String key() {
        return name + operands;
    }
}
