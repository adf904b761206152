package io.coppice.bench;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// The rows of a query, in a form that databases with different types can agree on.
record Answer(List<List<Object>> rows) {
    /// A peer that divides in floating point agrees to about this share of a value.
    private static final double TOLERANCE = 1e-9;

    static Answer read(ResultSet result) throws SQLException {
        int width = result.getMetaData().getColumnCount();
        List<List<Object>> rows = new ArrayList<>();
        while (result.next()) {
            Object[] row = new Object[width];
            for (int i = 0; i < width; i++) {
                row[i] = Objects.requireNonNullElse(result.getObject(i + 1), "NULL");
            }
            rows.add(List.of(row));
        }
        return new Answer(rows);
    }

    Optional<String> difference(Answer other, OptionalInt orderColumn) {
        return difference(other, orderColumn, false);
    }

    /// The first way in which another answer differs.
    ///
    /// @param orderColumn the one column that the rows are ordered by, if rows may tie on it
    /// @param rounds whether the query rounds quotients. A peer that divides in floats may round an exact half down
    Optional<String> difference(Answer other, OptionalInt orderColumn, boolean rounds) {
        if (rows.size() != other.rows.size()) {
            return Optional.of(rows.size() + " rows against " + other.rows.size());
        }
        List<List<Object>> mine = withTiesSorted(orderColumn);
        List<List<Object>> theirs = other.withTiesSorted(orderColumn);
        return IntStream.range(0, mine.size())
                .filter(i -> !same(mine.get(i), theirs.get(i), rounds))
                .mapToObj(
                        i -> "row " + (i + 1) + " is " + mine.get(i) + " against " + theirs.get(i))
                .findFirst();
    }

    String text() {
        return rows.stream()
                .map(row -> row.getFirst().toString())
                .collect(Collectors.joining("\n"));
    }

    private List<List<Object>> withTiesSorted(OptionalInt orderColumn) {
        List<List<Object>> sorted = new ArrayList<>(rows);
        int start = 0;
        for (int end = 1; orderColumn.isPresent() && end <= rows.size(); end++) {
            if (end == rows.size()
                    || !rows.get(end)
                            .get(orderColumn.getAsInt())
                            .equals(rows.get(start).get(orderColumn.getAsInt()))) {
                sorted.subList(start, end).sort(Comparator.comparing(Object::toString));
                start = end;
            }
        }
        return sorted;
    }

    private static boolean same(List<Object> left, List<Object> right, boolean rounds) {
        return left.size() == right.size()
                && IntStream.range(0, left.size())
                        .allMatch(
                                i ->
                                        sameValue(left.get(i), right.get(i))
                                                || (rounds
                                                        && isRoundedDown(
                                                                left.get(i), right.get(i))));
    }

    private static boolean isRoundedDown(Object exact, Object peer) {
        return exact instanceof BigDecimal number
                && peer instanceof Double
                && sameValue(number.subtract(number.ulp()), peer);
    }

    private static boolean sameValue(Object left, Object right) {
        if (left instanceof Number one && right instanceof Number other) {
            return (one instanceof Double || other instanceof Double)
                    ? Math.abs(one.doubleValue() - other.doubleValue())
                            <= TOLERANCE * Math.abs(one.doubleValue())
                    : new BigDecimal(one.toString()).compareTo(new BigDecimal(other.toString()))
                            == 0;
        }
        return left.toString().stripTrailing().equals(right.toString().stripTrailing());
    }
}
