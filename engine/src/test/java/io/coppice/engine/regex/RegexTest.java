package io.coppice.engine.regex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RegexTest {
    private static final List<String> ATOMS =
            List.of("a", "b", "ab", ".", "[ab]", "[^a]", "\\w", "\\s");
    private static final List<String> QUANTIFIERS =
            List.of("", "", "", "*", "+", "?", "{1,2}", "*?");

    /// The suites are recorded under the C locale. These are PostgreSQL's answers under `pg_c_utf8`.
    @Test
    void classesHoldAllOfUnicode() {
        String text = "éЖ語٣7_ €«\u00a0";
        assertThat(all("\\w", "", text)).isEqualTo("éЖ語7_");
        assertThat(all("[[:upper:]]", "", text)).isEqualTo("Ж");
        assertThat(all("\\d", "", text)).isEqualTo("7");
        assertThat(all("\\s", "", text)).isEqualTo(" \u00a0");
        assertThat(all("[[:punct:]]", "", text)).isEqualTo("_€«");
        assertThat(all("É|[а-я]", "i", text)).isEqualTo("éЖ");
        assertThat(all("\\m.", "", "café über")).isEqualTo("cü");
    }

    @Property(tries = 2000, seed = "1")
    void aMatchBeginsWhereTheJdkFindsOne(@ForAll long seed) {
        Random random = new Random(seed);
        String pattern = pattern(random, 2);
        Regex regex = new Regex(pattern, "");
        for (int i = 0; i < 5; i++) {
            String text =
                    random.ints(random.nextInt(8), 0, 6)
                            .mapToObj(pick -> "aaabb ".substring(pick, pick + 1))
                            .collect(Collectors.joining());
            Matcher expected = Pattern.compile(pattern).matcher(text);
            int start = expected.find() ? expected.start() : -1;
            Regex.Match match = regex.nth(text, 0, 1);

            assertThat(regex.isFoundIn(text)).as("%s in '%s'", pattern, text).isEqualTo(start >= 0);
            assertThat(match == null ? -1 : match.start(0))
                    .as("%s in '%s'", pattern, text)
                    .isEqualTo(start);
        }
    }

    @Test
    void anAutomatonWithMoreStatesThanFitStillFindsItsMatch() {
        String text =
                new Random(1)
                        .ints(50_000, 'a', 'c')
                        .mapToObj(Character::toString)
                        .collect(Collectors.joining());
        assertThat(new Regex("^.*a.{20}", "").nth(text, 0, 1).end(0))
                .isEqualTo(text.lastIndexOf('a', text.length() - 21) + 21);
    }

    @Test
    void workInVainIsRationed() {
        assertThatThrownBy(
                        () -> new Regex("^(a*)(a*)(a*)\\1\\2\\3$", "").isFoundIn("a".repeat(2001)))
                .hasMessageContaining("too much work");
    }

    private static String all(String pattern, String flags, String text) {
        return new Regex(pattern, flags)
                .matches(text, 0)
                .map(match -> match.group(0))
                .collect(Collectors.joining());
    }

    private static String pattern(Random random, int depth) {
        StringBuilder pattern = new StringBuilder();
        for (int parts = 1 + random.nextInt(3); parts > 0; parts--) {
            pattern.append(
                    depth > 0 && random.nextInt(3) == 0
                            ? "("
                                    + pattern(random, depth - 1)
                                    + "|"
                                    + pattern(random, depth - 1)
                                    + ")"
                            : ATOMS.get(random.nextInt(ATOMS.size())));
            pattern.append(QUANTIFIERS.get(random.nextInt(QUANTIFIERS.size())));
        }
        return pattern.toString();
    }
}
