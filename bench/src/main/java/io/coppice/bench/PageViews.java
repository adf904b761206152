package io.coppice.bench;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.StringJoiner;

/// A month of a site's traffic, from a fixed seed. Pages, visitors, referrers and words follow Zipf's law.
final class PageViews {
    static final String VIEW_COLUMNS =
            """
            id bigint, viewed timestamp, visitor bigint, visit bigint, site int, url text, title text, referrer text,
            phrase text, country text, browser text, mobile boolean, status smallint, load_ms int, bytes int,
            scroll float8, quantity int, price decimal(12,2), cost decimal(12,2), doc jsonb""";
    static final String PAGE_COLUMNS = "url text, section text, author int";

    private static final LocalDateTime START = LocalDateTime.of(2026, 3, 1, 0, 0);
    private static final long SECONDS = 30 * 86_400;
    private static final int WORDS = 30_000;

    /// Three words in five are ASCII.
    private static final List<List<String>> SYLLABLES =
            List.of(
                    split("ka lo mi ne ra to su ve di ba mar ten sol ing er on"),
                    split("ко ла ми не ра то су ве ди ба мар тен сол ов ка ый"),
                    split("the re an or st el pro com ma ti de la un it ex al"),
                    split("mü ße é ça ño lø ka ri an te schö är ré on de la"),
                    split("ka ri an te mo na pe lu go fi ster land way ton ly es"));

    private static final List<String> COUNTRIES =
            split("US DE IN BR GB FR RU JP ES CA IT MX PL NL TR SE AU KR ID AR NO CH PE NG EG");
    private static final List<String> BROWSERS =
            split("Chrome Safari Firefox Edge Opera Samsung Brave Vivaldi");
    private static final List<String> PLANS = split("free trial team business enterprise");
    private static final List<String> EVENTS = split("view scroll click search cart buy share");

    private final SplittableRandom random = new SplittableRandom(20);
    private final String[] words = new String[WORDS];
    private final long rows;
    private final int pages;

    PageViews(long rows) {
        this.rows = rows;
        pages = (int) Math.max(100, rows / 4);
        for (int i = 0; i < WORDS; i++) {
            List<String> syllables = SYLLABLES.get(i % SYLLABLES.size());
            StringBuilder word = new StringBuilder();
            for (int left = random.nextInt(2, 5); left > 0; left--) {
                word.append(syllables.get(random.nextInt(syllables.size())));
            }
            words[i] = word.toString();
        }
    }

    void writeViews(Writer out) throws IOException {
        for (long id = 1; id <= rows; id++) {
            out.append(view(id)).append('\n');
        }
    }

    /// The catalogue knows every other page.
    void writePages(Writer out) throws IOException {
        for (int page = 0; page < pages; page += 2) {
            out.append(url(page) + "|" + words[page % 199] + "|" + page % 5003).append('\n');
        }
    }

    private String view(long id) {
        LocalDateTime at = START.plusSeconds(id * SECONDS / rows + random.nextInt(60));
        int person = random.nextInt(4) == 0 ? zipf(pages) : random.nextInt(pages);
        SplittableRandom traits = new SplittableRandom(person);
        long visitor = traits.nextLong() >>> 1;
        int page = zipf(pages);
        int cents = 99 + zipf(50_000);
        List<Object> values =
                List.of(
                        id,
                        DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(at),
                        visitor,
                        person * 31L + at.getDayOfMonth(),
                        site(page),
                        url(page) + (random.nextInt(10) == 0 ? "?from=" + zipf(100_000) : ""),
                        title(page),
                        referrer(),
                        random.nextInt(5) == 0 ? phrase() : "\\N",
                        skewed(COUNTRIES, traits),
                        skewed(BROWSERS, traits),
                        traits.nextInt(5) < 3,
                        random.nextInt(40) > 0 ? 200 : random.nextInt(4) > 0 ? 404 : 500,
                        1 + (int) Math.exp(random.nextGaussian(6, 0.9)),
                        (int) Math.exp(random.nextGaussian(10, 1.2)),
                        random.nextInt(1001) / 1000.0,
                        1 + zipf(20),
                        BigDecimal.valueOf(cents, 2),
                        BigDecimal.valueOf(1 + random.nextInt(cents), 2),
                        document(traits));
        StringJoiner line = new StringJoiner("|");
        values.forEach(value -> line.add(value.toString()));
        return line.toString();
    }

    private static int site(int page) {
        return (int) Math.pow(2000, new SplittableRandom(page).nextDouble());
    }

    private String url(int page) {
        return "https://www.site%d.example/%s/%s-%d"
                .formatted(site(page), asciiWord(page % 199), asciiWord(page), page);
    }

    private String title(int page) {
        SplittableRandom own = new SplittableRandom(~page);
        StringJoiner title = new StringJoiner(" ");
        for (int left = own.nextInt(3, 8); left > 0; left--) {
            title.add(capitalized(words[zipf(WORDS, own)]));
        }
        return title.toString();
    }

    private String referrer() {
        if (random.nextInt(10) < 3) {
            return "\\N";
        }
        int host = zipf(5000);
        return (host % 3 == 0 ? "http://" : "https://www.")
                + asciiWord(host)
                + ".example/"
                + (random.nextBoolean() ? "" : asciiWord(zipf(WORDS)) + "?id=" + zipf(1000));
    }

    private String phrase() {
        StringJoiner phrase = new StringJoiner(" ");
        for (int left = random.nextInt(1, 4); left > 0; left--) {
            String word = words[zipf(WORDS)];
            phrase.add(random.nextInt(4) == 0 ? capitalized(word) : word);
        }
        return phrase.toString();
    }

    private String document(SplittableRandom traits) {
        return "{\"event\": \"%s\", \"plan\": \"%s\", \"items\": %d, \"device\": {\"width\": %d, \"dark\": %b}%s}"
                .formatted(
                        skewed(EVENTS, random),
                        skewed(PLANS, traits),
                        zipf(300),
                        320 + 40 * traits.nextInt(40),
                        traits.nextBoolean(),
                        random.nextInt(3) == 0
                                ? ", \"campaign\": \"" + words[zipf(3000)] + "\""
                                : "");
    }

    private String asciiWord(int number) {
        return words[number % (WORDS / SYLLABLES.size()) * SYLLABLES.size()];
    }

    private int zipf(int count) {
        return zipf(count, random);
    }

    /// From 0 to `count - 1`.
    private static int zipf(int count, SplittableRandom random) {
        return (int) Math.pow(count + 1, random.nextDouble()) - 1;
    }

    private static String skewed(List<String> choices, SplittableRandom random) {
        return choices.get(zipf(choices.size(), random));
    }

    private static String capitalized(String word) {
        return word.startsWith("ß")
                ? word
                : word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1);
    }

    private static List<String> split(String text) {
        return List.of(text.split(" ", -1));
    }
}
