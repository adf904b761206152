package io.coppice.planner.estimate;

import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.types.Times;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/// A guess at the rows of a query. It chooses between plans and never decides an answer.
///
/// @param replicated whether every datanode can compute them alone
public record Estimate(double rows, List<ColumnEstimate> columns, boolean replicated) {
    private static final double ROW_OVERHEAD_BYTES = 4;

    /// Functions that map many values to one.
    private static final Set<String> COARSENING =
            Set.of(
                    "extract",
                    "date_part",
                    "date_trunc",
                    "substr",
                    "substring",
                    "left",
                    "%",
                    "->",
                    "->>",
                    "#>>",
                    "split_part",
                    "regexp_replace",
                    "regexp_substr",
                    "length",
                    "date_bin",
                    "time_bucket");

    public Estimate {
        rows = Math.clamp(rows, 1, 1e30);
    }

    public double bytes() {
        return rows
                * (ROW_OVERHEAD_BYTES + columns.stream().mapToDouble(ColumnEstimate::bytes).sum());
    }

    /// How many different values a column has, if the rows are drawn at random from its domain.
    public double distinct(int column) {
        return distinct(columns.get(column));
    }

    double distinct(ColumnEstimate column) {
        double share = rows / Math.max(column.sourceRows(), rows);
        return Math.clamp(
                column.domain()
                        * (1
                                - Math.pow(
                                        1 - share,
                                        Math.max(1, column.sourceRows() / column.domain()))),
                1,
                rows);
    }

    Estimate withRows(double other) {
        return new Estimate(other, columns, replicated);
    }

    Estimate withColumns(List<ColumnEstimate> others) {
        return new Estimate(rows, others, replicated);
    }

    /// How many values the branches of a CASE give. Its conditions and results alternate, and the last is a result.
    private double resultsOf(RexCall choice) {
        List<RexNode> parts = choice.getOperands();
        double values = of(parts.getLast()).domain();
        for (int i = 1; i < parts.size(); i += 2) {
            values += of(parts.get(i)).domain();
        }
        return values;
    }

    /// What is known of an expression over these rows.
    public ColumnEstimate of(RexNode expression) {
        RexNode plain =
                RexTrees.isIntegerToNumeric(expression)
                        ? RexTrees.operand(expression, 0)
                        : expression;
        if (RexTrees.columnIndex(plain) >= 0) {
            return columns.get(RexTrees.columnIndex(plain));
        }
        double domain = RexTrees.isVolatile(expression) ? rows : 1;
        for (int column : RexTrees.columns(expression)) {
            domain *= columns.get(column).domain();
        }

        if (expression instanceof RexCall choice && choice.getKind() == SqlKind.CASE) {
            domain = Math.min(domain, resultsOf(choice));
        }
        FunctionDefinition function = RexTrees.function(expression);
        if (function != null
                && Rex.type(expression).kind() == TypeKind.DATE
                && RexTrees.operands(expression).size() == 1) {
            RexNode time = RexTrees.operand(expression, 0);
            ColumnEstimate times = of(time);
            double days = (times.high() - times.low()) / Times.MICROS_PER_DAY;
            boolean isInstant =
                    Set.of(TypeKind.TIMESTAMP, TypeKind.TIMESTAMPTZ)
                            .contains(Rex.type(time).kind());
            domain = isInstant && days >= 0 ? Math.min(domain, days + 2) : domain;
        }
        boolean coarsens = function != null && COARSENING.contains(function.name());
        return ColumnEstimate.unknown(
                Rex.type(expression), Math.min(rows, coarsens ? Math.sqrt(domain) : domain), rows);
    }
}
