package io.coppice.sql.parser;

import java.util.List;

/// What the grammar of a body in PL/pgSQL must know of its function.
///
/// @param parameters their names, outputs included; empty where one has none
public record ProceduralHeader(
        String name,
        List<String> parameters,
        boolean hasOutputs,
        boolean returnsSet,
        boolean returnsVoid,
        boolean returnsPolymorphic,
        boolean procedure) {
    /// A trigger's function has these as its parameters.
    public static final List<String> OF_TRIGGER =
            List.of(
                    "new",
                    "old",
                    "tg_name",
                    "tg_when",
                    "tg_level",
                    "tg_op",
                    "tg_relid",
                    "tg_relname",
                    "tg_table_name",
                    "tg_table_schema",
                    "tg_nargs",
                    "tg_argv");

    /// That of DO.
    public static final ProceduralHeader ANONYMOUS =
            new ProceduralHeader("inline_code_block", List.of(), false, false, true, false, false);
}
