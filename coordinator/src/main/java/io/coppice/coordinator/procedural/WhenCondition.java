package io.coppice.coordinator.procedural;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.print.DefinitionPrinter;
import io.coppice.engine.types.SqlType;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.parser.Parser;
import io.coppice.sql.parser.ProceduralHeader;
import java.util.List;

/// A trigger's WHEN where no plan computes it: that for a statement, or for the rows that a partition gets through its parent.
public final class WhenCondition {
    private final Procedural.Program program;
    private final Procedural.Sql condition;
    private final ExpressionCache expressions = new ExpressionCache();

    public WhenCondition(Definition definition, Catalog catalog) {
        String exact = DefinitionPrinter.exact(catalog).print(definition, List.of());
        program =
                Parser.program(
                        "BEGIN RETURN (" + exact + "); END",
                        new ProceduralHeader(
                                "", List.of("new", "old"), false, false, false, false, false));
        Procedural.Step only = ((Procedural.Block) program.body().action()).body().getFirst();
        condition = requireNonNull(((Procedural.Return) only.action()).value());
    }

    public boolean holds(TriggerEvent event, ProceduralHost host) {
        CallFrame frame = new CallFrame(program, 2, expressions, host);
        SqlType row = event.table().sqlType();
        frame.define(0, row, event.newRow());
        frame.define(1, row, event.oldRow());
        return frame.holds(condition);
    }
}
