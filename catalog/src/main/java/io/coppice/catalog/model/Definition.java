package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A query or an expression as the binder understood it: relations and types by oid, columns by id, constants
/// as typed values, and `*` written out. So it means the same to every reader, whatever is renamed.
///
/// @param terms in the order of printing
/// @param ranges the items of all its FROM clauses
/// @param commonTables the names that its WITH clauses define, which hide those of relations
/// @param references what it depends on, apart from the columns of the table that it belongs to
@Stored(fields = "terms ranges commonTables references")
public record Definition(
        List<Term> terms,
        List<Range> ranges,
        List<String> commonTables,
        List<ObjectAddress> references) {
    /// An item of FROM.
    ///
    /// @param relation the table or view whose columns it has; zero if all are in `fixedNames` or `joined`
    /// @param name the name that it has without an alias, unless that is the relation's
    /// @param scope numbers the queries that it stands in, from the outermost
    /// @param fixedNames by id, the names of the columns that keep them whatever is renamed
    /// @param reservedNames those that no other column of it may take, since USING joins on them
    /// @param listsColumns whether its alias always lists the columns
    /// @param joined in the order of `*`, if it is a join that has an alias
    @Stored(fields = "relation name alias scope fixedNames reservedNames listsColumns joined")
    public record Range(
            long relation,
            String name,
            @Nullable String alias,
            List<Integer> scope,
            Map<Integer, String> fixedNames,
            List<String> reservedNames,
            boolean listsColumns,
            List<JoinPart> joined) {}

    /// A run of the columns of a join that has an alias: one that USING has merged, or those of one range.
    ///
    /// @param ids the join's own for each that the range had, by its id there. One that was merged has zero
    @Stored(fields = "range ids")
    public record JoinPart(int range, Map<Integer, Integer> ids) {
        /// In place of a range. The column has its name in `fixedNames`.
        public static final int MERGED = -1;
    }

    /// One that refers to nothing outside its table.
    public static Definition of(Term term) {
        return new Definition(List.of(term), List.of(), List.of(), List.of());
    }

    /// The tables and views that it reads.
    public List<Long> relationsRead() {
        return ranges.stream().map(Range::relation).filter(oid -> oid != 0).distinct().toList();
    }

    /// The users' functions that it names, without those that they call in turn.
    public List<Long> routinesNamed() {
        return routinesIn(terms).distinct().toList();
    }

    private static Stream<Long> routinesIn(List<Term> terms) {
        return terms.stream()
                .flatMap(
                        term -> {
                            if (term instanceof Term.RowOf row) {
                                return row.fields().values().stream()
                                        .flatMap(Definition::routinesIn);
                            }
                            return term instanceof Term.RoutineRef(long oid)
                                    ? Stream.of(oid)
                                    : Stream.empty();
                        });
    }

    public Definition map(UnaryOperator<Term> change) {
        return new Definition(map(terms, change), ranges, commonTables, references);
    }

    private static List<Term> map(List<Term> terms, UnaryOperator<Term> change) {
        return terms.stream().map(term -> map(term, change)).toList();
    }

    private static Term map(Term term, UnaryOperator<Term> change) {
        if (!(term instanceof Term.RowOf row)) {
            return change.apply(term);
        }
        Map<Integer, List<Term>> fields = new TreeMap<>(row.fields());
        fields.replaceAll((_, field) -> map(field, change));
        return new Term.RowOf(row.type(), fields);
    }
}
