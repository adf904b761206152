package io.coppice.planner.bind;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.RecursionRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.SharedQuery;
import io.coppice.planner.algebra.WorkTableRel;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.With;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// Binds a WITH clause.
record WithBinder(BindContext binding) {
    /// The scope in which the clause's names can be read. Only the statement's own, `topLevel`, may write.
    Scope bind(With with, Scope outside, boolean topLevel) {
        Set<String> names = new HashSet<>();
        for (With.Item item : with.items()) {
            if (!names.add(item.name().text())) {
                throw SqlError.of(
                                SqlState.DUPLICATE_ALIAS,
                                "WITH query name \"%s\" specified more than once",
                                item.name())
                        .at(item.name().position());
            }
            if (!topLevel && !(item.body() instanceof Query)) {
                throw SqlError.of(
                                SqlState.FEATURE_NOT_SUPPORTED,
                                "WITH clause containing a data-modifying statement must be at the top level")
                        .at(item.name().position());
            }
        }
        if (with.recursive()) {
            return new Siblings(with.items(), outside).bindAll();
        }
        Scope scope = outside;
        for (With.Item item : with.items()) {
            scope = scope.with(new CommonTable(item.name().text(), define(item, false, scope)));
        }
        return scope;
    }

    /// Under RECURSIVE an item may read a later one, so each is bound when it is first needed.
    private final class Siblings {
        private final List<With.Item> items;
        private final Scope scope;
        private final Map<Name, Function<Scope, BoundQuery>> readers = new HashMap<>();
        private final Set<Name> started = new HashSet<>();

        Siblings(List<With.Item> items, Scope outside) {
            this.items = items;
            Scope all = outside;
            for (With.Item item : items) {
                all = all.with(new CommonTable(item.name().text(), at -> readerOf(item).apply(at)));
            }
            this.scope = all;
        }

        Scope bindAll() {
            items.forEach(this::readerOf);
            return scope;
        }

        private Function<Scope, BoundQuery> readerOf(With.Item item) {
            if (started.add(item.name())) {
                readers.put(item.name(), define(item, true, scope));
            }
            Function<Scope, BoundQuery> reader = readers.get(item.name());
            if (reader == null) {
                throw SqlError.of(
                                SqlState.FEATURE_NOT_SUPPORTED,
                                "mutual recursion between WITH items is not implemented")
                        .at(item.name().position());
            }
            return reader;
        }
    }

    private Function<Scope, BoundQuery> define(With.Item item, boolean recursive, Scope scope) {
        return item.body() instanceof Query query
                ? reader(item, query, recursive, scope)
                : writer(item, scope);
    }

    private Function<Scope, BoundQuery> reader(
            With.Item item, Query query, boolean recursive, Scope scope) {
        Function<Scope, BoundQuery> define =
                at ->
                        item.search() != null || item.cycle() != null
                                ? searching(item, query, recursive, at)
                                : recursive
                                        ? recursive(item, query, 0, at)
                                        : renamed(item, new QueryBinder(binding, at).bind(query));
        int before = binding.countQueries(0);
        BoundQuery body = define.apply(scope);
        int size = binding.countQueries(0) - before;
        if (!Rels.isSelfContained(body.rel())) {
            // The enclosing query's values reach each reader by a way of its own.
            return reader -> {
                binding.rebindings++;
                return define.apply(reader.seeingOnly(scope));
            };
        }
        boolean fixed = Rels.isVolatile(body.rel());
        if (item.materialization() == With.Materialization.NEVER && !fixed) {
            return _ -> {
                binding.countQueries(size);
                return body;
            };
        }
        SharedQuery shared =
                new SharedQuery(
                        item.name().text(),
                        body.rel(),
                        fixed || item.materialization() == With.Materialization.ALWAYS);
        return _ -> body.withRel(shared.read());
    }

    private Function<Scope, BoundQuery> writer(With.Item item, Scope scope) {
        BoundQuery body =
                renamed(
                        item,
                        new WriteBinder(binding, bind(item.body().with(), scope, false))
                                .bind(item.body()));
        SharedQuery shared = new SharedQuery(item.name().text(), body.rel(), true);
        binding.effects.add(shared);
        return _ -> {
            if (body.fields().isEmpty()) {
                throw SqlError.of(
                        SqlState.FEATURE_NOT_SUPPORTED,
                        "WITH query \"%s\" does not have a RETURNING clause",
                        item.name());
            }
            return body.withRel(shared.read());
        };
    }

    private static BoundQuery renamed(With.Item item, BoundQuery query) {
        return new BoundQuery(
                query.rel(),
                BoundQuery.rename(
                        query.fields(), item.columns(), "WITH query \"" + item.name() + "\""));
    }

    /// A scope in which naming the item is an error.
    private QueryBinder forbidding(With.Item item, Scope scope, String format) {
        return new QueryBinder(
                binding,
                scope.with(
                        new CommonTable(
                                item.name().text(),
                                _ -> {
                                    throw invalid(item, format);
                                })));
    }

    private BoundQuery searching(With.Item item, Query query, boolean recursive, Scope outside) {
        BoundQuery plain = recursive ? recursive(item, query, 0, outside) : null;
        if (plain == null || !(plain.rel() instanceof RecursionRel)) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "WITH query is not recursive")
                    .at(item.name().position());
        }
        With.Item whole =
                new RecursionColumns(item, Field.names(plain.fields()))
                        .writtenOut(query, (Query.SetOperation) query.body());
        return recursive(
                whole,
                (Query) whole.body(),
                whole.columns().size() - plain.fields().size(),
                outside);
    }

    private BoundQuery recursive(With.Item item, Query query, int hiddenColumns, Scope outside) {
        String name = item.name().text();
        if (!(query.body() instanceof Query.SetOperation union
                && union.kind() == Query.SetOperation.Kind.UNION)) {
            return renamed(
                    item,
                    forbidding(
                                    item,
                                    outside,
                                    "recursive query \"%s\" does not have the form non-recursive-term UNION [ALL] recursive-term")
                            .bind(query));
        }
        Scope scope = bind(query.with(), outside, false);
        BoundQuery seed =
                renamed(
                        item,
                        forbidding(
                                        item,
                                        scope,
                                        "recursive reference to query \"%s\" must not appear within its non-recursive term")
                                .bind(union.left()));
        int id = binding.newRecursion();
        Set<RelNode> readings = new HashSet<>();
        QueryBinder stepBinder =
                new QueryBinder(
                        binding,
                        scope.with(
                                new CommonTable(
                                        name,
                                        _ -> readWorkTable(seed, id, readings),
                                        hiddenColumns)));
        int rebindings = binding.rebindings;
        RelNode step =
                stepBinder.unify(seed, stepBinder.bindLoosely(union.right()), union).getLast();
        if (readings.isEmpty()) {
            return renamed(item, new QueryBinder(binding, outside).bind(query));
        }
        if (!query.orderBy().isEmpty() || !query.limit().equals(Query.Limit.NONE)) {
            throw SqlError.unsupported("ORDER BY or LIMIT in a recursive query")
                    .at(item.name().position());
        }
        if (!query.locking().isEmpty()) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "FOR UPDATE/SHARE in a recursive query is not implemented");
        }
        checkStep(item, step, readings);
        if (readings.size() > 1 && binding.rebindings == rebindings) {
            throw invalid(
                    item, "recursive reference to query \"%s\" must not appear more than once");
        }
        List<SqlType> types = Rels.types(seed.rel());
        for (int i = 0; i < types.size(); i++) {
            SqlType overall = Rels.types(step).get(i);
            if (!overall.equals(types.get(i))) {
                throw SqlError.of(
                                SqlState.DATATYPE_MISMATCH,
                                "recursive query \"%s\" column %d has type %s in non-recursive term but type %s overall",
                                name,
                                i + 1,
                                types.get(i),
                                overall)
                        .hint("Cast the output of the non-recursive term to the correct type.")
                        .at(binding.positionOf(seed.definitions().get(i)));
            }
        }
        return seed.withRel(new RecursionRel(id, seed.rel(), step, !union.all()));
    }

    private BoundQuery readWorkTable(BoundQuery seed, int id, Set<RelNode> readings) {
        RelNode table = new WorkTableRel(binding.cluster, id, Rels.types(seed.rel()));
        readings.add(table);
        return seed.withRel(table);
    }

    private void checkStep(With.Item item, RelNode step, Set<RelNode> readings) {
        Predicate<RelNode> recurs = rel -> Rels.containsDeep(rel, readings::contains);
        for (var side : binding.sidesWithoutRecursion().entrySet()) {
            if (recurs.test(side.getKey())) {
                String problem = "recursive reference to query \"%s\" must not appear within ";
                throw invalid(item, problem + side.getValue());
            }
        }
        if (Rels.contains(
                step,
                node ->
                        RexTrees.containsAny(
                                Rels.expressions(node),
                                part -> isRecursiveSubquery(part, recurs)))) {
            throw invalid(
                    item, "recursive reference to query \"%s\" must not appear within a subquery");
        }
        if (Rels.contains(
                step,
                node ->
                        node instanceof JoinRel join
                                && join.kind != JoinKind.INNER
                                && recurs.test(
                                        join.kind == JoinKind.FULL ? join : join.getRight()))) {
            throw invalid(
                    item,
                    "recursive reference to query \"%s\" must not appear within an outer join");
        }
        if (Rels.contains(
                step,
                node ->
                        node instanceof JoinRel join
                                && recurs.test(join.getLeft())
                                && recurs.test(join.getRight()))) {
            throw invalid(
                    item, "recursive reference to query \"%s\" must not appear more than once");
        }
    }

    private static boolean isRecursiveSubquery(RexNode part, Predicate<RelNode> recurs) {
        return RexTrees.callKind(part) instanceof CallKind.Subquery subquery
                && recurs.test(subquery.query());
    }

    private static SqlError invalid(With.Item item, String format) {
        return SqlError.of(SqlState.INVALID_RECURSION, format, item.name())
                .at(item.name().position());
    }
}
