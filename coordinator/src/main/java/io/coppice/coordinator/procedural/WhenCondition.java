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
        // No row has a field `tableoid`, so labels give each its variable of that name.
        String body =
                "<<old>> DECLARE tableoid oid; BEGIN <<new>> DECLARE tableoid oid; BEGIN RETURN ("
                        + exact
                        + "); END; END";
        program =
                Parser.program(
                        body,
                        new ProceduralHeader(
                                "", List.of("new", "old"), false, false, false, false, false));
        Procedural action = program.body().action();
        while (action instanceof Procedural.Block block) {
            action = block.body().getFirst().action();
        }
        condition = requireNonNull(((Procedural.Return) action).value());
    }

    public boolean holds(TriggerEvent event, ProceduralHost host) {
        CallFrame frame = new CallFrame(program, 2, expressions, host);
        SqlType row = event.table().sqlType();
        frame.define(0, row, event.newRow());
        frame.define(1, row, event.oldRow());
        for (Procedural.Declaration tableOid : program.outline().declarations()) {
            frame.define(tableOid.variable().slot(), SqlType.OID, event.table().oid());
        }
        return frame.holds(condition);
    }
}
