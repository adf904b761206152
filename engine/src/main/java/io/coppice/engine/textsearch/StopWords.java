package io.coppice.engine.textsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.types.TextSearchConfig;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.lucene.analysis.snowball.SnowballFilter;

/// The words that a language leaves out. PostgreSQL has older editions of Snowball's lists than Lucene, so some
/// words are added and removed, misspellings included: a vector must match a query whichever server made it.
final class StopWords {
    private static final Map<TextSearchConfig, Set<String>> LOADED = new ConcurrentHashMap<>();

    private StopWords() {}

    static Set<String> of(TextSearchConfig language) {
        return LOADED.computeIfAbsent(language, StopWords::load);
    }

    private static Set<String> load(TextSearchConfig language) {
        return switch (language) {
            case DANISH, DUTCH, GERMAN, HUNGARIAN, ITALIAN, NORWEGIAN, PORTUGUESE ->
                    snowball(language, "", "");
            case ENGLISH ->
                    snowball(language, "can don just now s t will", "cannot could ought would");
            case FINNISH -> snowball(language, "tallä tuotä", "tuota tällä");
            case FRENCH ->
                    snowball(
                            language,
                            "as aura auras avions ayante ayantes ayants est fût sommes son étante"
                                    + " étantes étants été étés",
                            "ceci cela celà cet cette ici ils les leurs quel quelle quelles quels"
                                    + " sans soi");
            case RUSSIAN ->
                    snowball(
                            language,
                            "",
                            "говорил жизнь кажется сегодня сказал сказала сказать человек");
            case SPANISH ->
                    snowball(
                            language,
                            "sentid sentida sentidas sentido sentidos siente sintiendo vosostras"
                                    + " vosostros",
                            "sido siendo vosotras vosotros");
            case SWEDISH -> snowball(language, "sitta", "sitt");
            case NEPALI, TURKISH ->
                    throw SqlError.unsupported(
                            "the text search configuration \"%s\"", language.sqlName());
            default -> Set.of();
        };
    }

    private static Set<String> snowball(TextSearchConfig language, String added, String removed) {
        String file = language.sqlName() + "_stop.txt";
        try (InputStream in = requireNonNull(SnowballFilter.class.getResourceAsStream(file))) {
            String listed = new String(in.readAllBytes(), UTF_8).replaceAll("\\|.*", "");
            Set<String> words = new HashSet<>(List.of((listed + " " + added).split("\\s+")));
            words.removeAll(List.of(removed.split(" ")));
            return Set.copyOf(words);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
