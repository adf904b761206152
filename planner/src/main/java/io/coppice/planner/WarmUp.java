package io.coppice.planner;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TableDraft;
import io.coppice.catalog.model.TableStatistics;
import io.coppice.catalog.model.Topology;
import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.ShardHash;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.bind.SystemRelations;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.parser.Parser;
import java.util.List;

/// Plans statements over made-up tables, so that a client's first one does not wait for classes to load.
final class WarmUp {
    private static final String STATEMENTS =
            """
        SELECT g.label, sum(f.amount * 2), avg(f.amount), count(DISTINCT f.other)
        FROM facts f JOIN facts g ON f.other = g.id LEFT JOIN facts h ON h.id = f.id
        WHERE f.label LIKE 'a%' AND f.id IN (SELECT other FROM facts WHERE amount BETWEEN 1 AND 2)
          AND f.amount > (SELECT min(amount) FROM facts WHERE other = f.id)
        GROUP BY 1 ORDER BY 2 DESC LIMIT 10;
        INSERT INTO facts VALUES (1, 2, 3.5, 'a');
        UPDATE facts SET amount = CASE WHEN other > 0 THEN 1 END WHERE id = 1 RETURNING *""";

    private WarmUp() {}

    static void run() {
        long oid = Entry.FIRST_USER_OID;
        Table facts = Table.empty(oid + 2, oid + 1, "facts", 1, 1).edited(WarmUp::defineFacts);
        Catalog catalog =
                new Catalog(
                        0,
                        List.of(
                                new Database(oid, ""),
                                new Schema(oid + 1, oid, Schema.PUBLIC),
                                facts));
        PlanningContext context =
                new PlanningContext(
                        catalog,
                        Topology.EMPTY,
                        oid,
                        List.of(Schema.PUBLIC),
                        Environment.DETACHED,
                        _ -> TableStatistics.EMPTY,
                        SystemRelations.NONE,
                        PlanningContext.NO_ROLE);
        Parser.parse(STATEMENTS)
                .forEach(
                        statement ->
                                Planner.plan((Plannable) statement.node(), List.of(), context));
    }

    private static void defineFacts(TableDraft draft) {
        List.of(
                        Column.of(1, "id", SqlType.INT4),
                        Column.of(2, "other", SqlType.INT8),
                        Column.of(3, "amount", SqlType.NUMERIC),
                        Column.of(4, "label", SqlType.TEXT))
                .forEach(draft::add);
        draft.distribution = new Distribution.Hashed(1, true, 1, ShardHash.DEFAULT, List.of(1, 1));
        draft.shardIds = List.of(1L, 2L);
    }
}
