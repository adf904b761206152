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
        boolean returnsVoid) {
    /// That of DO.
    public static final ProceduralHeader ANONYMOUS =
            new ProceduralHeader("inline_code_block", List.of(), false, false, true);
}
