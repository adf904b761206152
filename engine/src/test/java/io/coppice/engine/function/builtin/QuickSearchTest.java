package io.coppice.engine.function.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.error.SqlError;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class QuickSearchTest {
    private static final List<String> ATOMS =
            List.of(
                    "a", "b", "ab", "B", ".", "[ab]", "[^a]", "\\w", "\\s", "\\y", "\\Y", "^", "$",
                    "|");
    private static final List<String> QUANTIFIERS =
            List.of("", "", "", "", "*", "+", "?", "?", "{1,2}", "*?", "??");

    @Property(tries = 10_000, seed = "1")
    void findsWhatTheLinearSearchFinds(@ForAll long seed) {
        Random random = new Random(seed);
        String pattern = pattern(random, 2);
        RegexSource source;
        Regex.Search expected;
        try {
            source = new RegexSource(pattern, List.of("", "", "i", "p").get(random.nextInt(4)));
            expected = new LinearSearch(source);
        } catch (SqlError invalid) {
            return;
        }
        Regex.Search quick = QuickSearch.of(source);

        for (int i = 0; i < 5; i++) {
            String text =
                    random.ints(random.nextInt(8), 0, 7)
                            .mapToObj(pick -> "aaabb \n".substring(pick, pick + 1))
                            .collect(Collectors.joining());
            assertThat(quick.isFoundIn(text))
                    .as("%s in '%s'", pattern, text)
                    .isEqualTo(expected.isFoundIn(text));
            assertThat(matches(quick, text))
                    .as("%s in '%s'", pattern, text)
                    .isEqualTo(matches(expected, text));
        }
    }

    @Test
    void leavesHeavyBacktrackingToTheLinearSearch() {
        Regex.Search search = QuickSearch.of(new RegexSource("a*".repeat(30) + "b|c", ""));

        assertThat(search).isInstanceOf(QuickSearch.class);
        assertThat(matches(search, "a".repeat(200) + "c")).containsExactly("[200][201]");
    }

    private static String pattern(Random random, int depth) {
        StringBuilder pattern = new StringBuilder();
        for (int parts = 1 + random.nextInt(3); parts > 0; parts--) {
            pattern.append(
                    depth > 0 && random.nextInt(3) == 0
                            ? "(" + pattern(random, depth - 1) + ")"
                            : ATOMS.get(random.nextInt(ATOMS.size())));
            pattern.append(QUANTIFIERS.get(random.nextInt(QUANTIFIERS.size())));
        }
        return pattern.toString();
    }

    private static List<String> matches(Regex.Search search, String text) {
        return new Regex(search, true)
                .matches(text, 0)
                .map(match -> Arrays.toString(match.starts()) + Arrays.toString(match.ends()))
                .toList();
    }
}
