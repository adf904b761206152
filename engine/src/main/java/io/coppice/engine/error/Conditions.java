package io.coppice.engine.error;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// The names by which PL/pgSQL raises and catches errors. They are PostgreSQL's, whether or not Coppice raises them itself.
public final class Conditions {
    private static final Map<String, List<String>> CODES = read();

    private Conditions() {}

    private static Map<String, List<String>> read() {
        try (InputStream list =
                requireNonNull(Conditions.class.getResourceAsStream("conditions.txt"))) {
            return new String(list.readAllBytes(), UTF_8)
                    .lines()
                    .map(line -> List.of(line.split(" ", -1)))
                    .collect(
                            Collectors.toMap(
                                    List::getFirst, words -> words.subList(1, words.size())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// A few names stand for two SQLSTATEs.
    public static List<String> codesOf(String name) {
        List<String> codes = CODES.get(name);
        if (codes == null) {
            throw SqlError.of(
                    SqlState.UNDEFINED_OBJECT, "unrecognized exception condition \"%s\"", name);
        }
        return codes;
    }

    public static boolean isCode(String text) {
        return text.matches("[0-9A-Z]{5}");
    }

    /// Whether a handler takes an error. None takes the end of an attempt or a session, or a fault of Coppice's.
    ///
    /// @param others whether it names OTHERS
    public static boolean catches(List<String> conditions, boolean others, SqlError error) {
        SqlState state = error.state();
        if (state.mayBeRetried()
                || state == SqlState.ADMIN_SHUTDOWN
                || state == SqlState.INTERNAL_ERROR) {
            return false;
        }
        String code = error.code();
        boolean ordinary =
                !code.equals(SqlState.QUERY_CANCELED.code())
                        && !code.equals(SqlState.ASSERT_FAILURE.code());
        return (others && ordinary)
                || conditions.stream().anyMatch(condition -> covers(condition, code));
    }

    /// A code that ends in three zeros stands for its whole class.
    private static boolean covers(String condition, String code) {
        return condition.equals(code) || condition.equals(code.substring(0, 2) + "000");
    }
}
