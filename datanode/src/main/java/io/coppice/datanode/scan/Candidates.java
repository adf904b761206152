package io.coppice.datanode.scan;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Table;
import io.coppice.datanode.access.Postings;
import io.coppice.datanode.key.TokenSearch;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.inverted.TokenQuery;
import io.coppice.engine.inverted.Tokenizer;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.InvertedLookup;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// Finds the rows that inverted indexes cannot rule out.
final class Candidates {
    private final Table table;
    private final Bindings bindings;
    private final TokenQuery query;
    private final BitSet provenTerms = new BitSet();

    Candidates(ScanRequest request, Table table, Bindings bindings) {
        this.table = table;
        this.bindings = bindings;
        InvertedLookup lookup = request.node().inverted();
        if (lookup == null) {
            query = TokenQuery.everyRow();
            return;
        }
        List<Expr> served = lookup.condition().conjuncts();
        List<TokenQuery> parts = new ArrayList<>();
        for (int i = 0; i < served.size(); i++) {
            if (lookup.searches().get(i) instanceof InvertedLookup.Probe probe) {
                Expr argument = bindings.bind(probe.argument());
                parts.add(queryOf(probe, argument));
                if (argument instanceof Expr.Constant(_, var value)
                        && value != null
                        && tokenizerOf(probe).isExact(value)) {
                    prove(
                            served.get(i)
                                    .mapChildren(
                                            side -> side.columns().isEmpty() ? argument : side),
                            request);
                }
            } else {
                parts.add(queryOf(lookup.searches().get(i)));
            }
        }
        query = TokenQuery.allOf(parts);
    }

    private void prove(Expr condition, ScanRequest request) {
        int term =
                Lists.map(request.terms(), ScanRequest.Term::condition)
                        .indexOf(bindings.bind(condition));
        if (term >= 0) {
            provenTerms.set(term);
        }
    }

    private TokenQuery queryOf(InvertedLookup.Search search) {
        return switch (search) {
            case InvertedLookup.Junction(boolean all, var parts) -> {
                List<TokenQuery> each = Lists.map(parts, this::queryOf);
                yield all ? TokenQuery.allOf(each) : TokenQuery.anyOf(each);
            }
            case InvertedLookup.Probe probe -> queryOf(probe, bindings.bind(probe.argument()));
        };
    }

    /// An argument that fails is left to the filter, as no row may ever reach it.
    private TokenQuery queryOf(InvertedLookup.Probe probe, Expr bound) {
        if (!(bound instanceof Expr.Constant(_, var argument))) {
            return TokenQuery.everyRow();
        }
        return argument == null
                ? TokenQuery.noRow()
                : tokenizerOf(probe)
                        .query(probe.operator(), argument, bindings.environment())
                        .of(probe.indexId(), probe.key());
    }

    private Tokenizer tokenizerOf(InvertedLookup.Probe probe) {
        return requireNonNull(table.index(probe.indexId()).keys().get(probe.key()).tokenizer());
    }

    /// The numbers of the filter's terms that hold for each row which [#among] gives.
    BitSet provenTerms() {
        return provenTerms;
    }

    /// Null if the indexes cannot rule out any.
    @Nullable RoaringBitmap among(Postings rows) {
        return TokenSearch.find(query, rows::rowsWith);
    }
}
