package io.coppice.datanode.scan;

import io.coppice.datanode.segment.ColumnReader;
import io.coppice.datanode.segment.Selection;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.expr.Selector;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.prune.JsonField;
import io.coppice.engine.types.Representation;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/// Applies one term of the filter: to the packed values if it can, and else to the decoded ones.
final class TermFilter extends RowFilter {
    private static final Set<String> HARMLESS_CALLS =
            Set.of("~~(text,text)", "~~(bpchar,text)", "!~~(text,text)", "!~~(bpchar,text)");

    private final int number;
    private final ScanRequest.Term term;

    /// The columns and JSON fields that the term reads, and a reader for each.
    private final List<Expr> inputs = new ArrayList<>();

    private final List<ColumnReader> readers;
    private final Selector selector;

    TermFilter(int number, ScanRequest.Term term, ScanRequest request, Bindings bindings) {
        super(term.range() != null ? 1 : costOf(term.condition()));
        this.number = number;
        this.term = term;
        selector = Evaluators.selector(overInputs(term.condition()), bindings);
        readers =
                inputs.stream()
                        .map(
                                input -> {
                                    int column = input.columns().nextSetBit(0);
                                    return new ColumnReader(request.column(column));
                                })
                        .toList();
    }

    boolean mayFail() {
        return term.condition().contains(TermFilter::mayFail);
    }

    @Override
    boolean appliesTo(Chunk chunk) {
        return !chunk.settledTerms().get(number);
    }

    @Override
    int select(Chunk chunk, Selection candidates, int[] out) {
        if (term.range() != null) {
            int count =
                    readers.getFirst()
                            .selectRange(
                                    chunk.segment(), chunk.index(), candidates, term.range(), out);
            if (count != ColumnReader.NOT_PACKED) {
                return count;
            }
        }
        if (term.condition() instanceof Expr.Not(Expr.IsNull(Expr.Column _))) {
            int count =
                    readers.getFirst()
                            .selectPresent(chunk.segment(), chunk.index(), candidates, out);
            if (count != ColumnReader.NOT_PACKED) {
                return count;
            }
        }
        Vector[] columns = new Vector[readers.size()];
        for (int i = 0; i < columns.length; i++) {
            JsonField field = JsonField.ofText(inputs.get(i));
            ColumnReader reader = readers.get(i);
            columns[i] =
                    field == null
                            ? reader.read(chunk.segment(), chunk.index(), candidates)
                            : reader.readField(
                                    field.path(), chunk.segment(), chunk.index(), candidates);
        }
        return selectDecoded(selector, new Batch(candidates.count(), columns), candidates, out);
    }

    private Expr overInputs(Expr part) {
        if (!(part instanceof Expr.Column) && JsonField.ofText(part) == null) {
            return part.mapChildren(this::overInputs);
        }
        if (!inputs.contains(part)) {
            inputs.add(part);
        }
        return new Expr.Column(inputs.indexOf(part), part.type());
    }

    private static boolean mayFail(Expr part) {
        return part instanceof Expr.Raise
                || (part instanceof Expr.Call call
                        && !(HARMLESS_CALLS.contains(call.signature())
                                && call.arguments().getLast() instanceof Expr.Constant));
    }

    private static double costOf(Expr expression) {
        double own =
                switch (expression) {
                    case Expr.Column column ->
                            column.type().representation() == Representation.BYTES ? 3 : 1;
                    case Expr.Constant _ -> 0;
                    case Expr.Call _ -> 10;
                    default -> 1;
                };
        return own + expression.children().stream().mapToDouble(TermFilter::costOf).sum();
    }
}
