package io.coppice.engine.textsearch;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.TextSearchConfig;
import io.coppice.engine.types.TsVector;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;
import org.tartarus.snowball.SnowballStemmer;
import org.tartarus.snowball.ext.ArabicStemmer;
import org.tartarus.snowball.ext.ArmenianStemmer;
import org.tartarus.snowball.ext.BasqueStemmer;
import org.tartarus.snowball.ext.CatalanStemmer;
import org.tartarus.snowball.ext.DanishStemmer;
import org.tartarus.snowball.ext.DutchStemmer;
import org.tartarus.snowball.ext.EnglishStemmer;
import org.tartarus.snowball.ext.EstonianStemmer;
import org.tartarus.snowball.ext.FinnishStemmer;
import org.tartarus.snowball.ext.FrenchStemmer;
import org.tartarus.snowball.ext.GermanStemmer;
import org.tartarus.snowball.ext.GreekStemmer;
import org.tartarus.snowball.ext.HindiStemmer;
import org.tartarus.snowball.ext.HungarianStemmer;
import org.tartarus.snowball.ext.IndonesianStemmer;
import org.tartarus.snowball.ext.IrishStemmer;
import org.tartarus.snowball.ext.ItalianStemmer;
import org.tartarus.snowball.ext.LithuanianStemmer;
import org.tartarus.snowball.ext.NepaliStemmer;
import org.tartarus.snowball.ext.NorwegianStemmer;
import org.tartarus.snowball.ext.PortugueseStemmer;
import org.tartarus.snowball.ext.RomanianStemmer;
import org.tartarus.snowball.ext.RussianStemmer;
import org.tartarus.snowball.ext.SerbianStemmer;
import org.tartarus.snowball.ext.SpanishStemmer;
import org.tartarus.snowball.ext.SwedishStemmer;
import org.tartarus.snowball.ext.TamilStemmer;
import org.tartarus.snowball.ext.TurkishStemmer;
import org.tartarus.snowball.ext.YiddishStemmer;

/// Turns text into the lexemes of one configuration. It belongs to one thread.
final class TextAnalyzer {
    /// A longer word is in no language, and is only put in lower case.
    private static final int MAX_STEMMED_BYTES = 1000;

    private record Dictionary(
            TextSearchConfig language, Set<String> stopWords, @Nullable SnowballStemmer stemmer) {
        Dictionary(TextSearchConfig language) {
            this(language, StopWords.of(language), stemmerOf(language));
        }
    }

    private final Dictionary words;
    private final Dictionary asciiWords;

    TextAnalyzer(TextSearchConfig config) {
        words = new Dictionary(config);
        asciiWords =
                config == TextSearchConfig.RUSSIAN || config == TextSearchConfig.HINDI
                        ? new Dictionary(TextSearchConfig.ENGLISH)
                        : words;
    }

    /// Gives each lexeme with its position, counted on from `before`. Returns the position of the last word,
    /// which may be a stop word.
    int analyze(String text, int before, ObjIntConsumer<Bytes> out) {
        int[] position = {before};
        TextSplitter.split(
                text,
                token -> {
                    if (token.kind().isIndexed() && !isTooLong(token, text)) {
                        position[0]++;
                        Bytes lexeme = lexeme(token.kind(), token.in(text));
                        if (lexeme != null) {
                            out.accept(lexeme, Math.min(position[0], TsVector.MAX_POSITION));
                        }
                    }
                });
        return position[0];
    }

    /// Such a token is passed over, and takes no position.
    static boolean isTooLong(TextToken token, String text) {
        return exceeds(text, token.start(), token.end(), TsVector.MAX_LEXEME_BYTES);
    }

    private static boolean exceeds(String text, int start, int end, int bytes) {
        return end - start > bytes / 3 && Bytes.of(text.substring(start, end)).length() > bytes;
    }

    /// What PostgreSQL calls the dictionary for a kind of token that is indexed.
    String dictionaryName(TextToken.Kind kind) {
        TextSearchConfig language = (kind.isAsciiWord() ? asciiWords : words).language();
        return kind.isWord() && language != TextSearchConfig.SIMPLE
                ? language.sqlName() + "_stem"
                : "simple";
    }

    /// Null for a stop word.
    @Nullable Bytes lexeme(TextToken.Kind kind, String token) {
        String word = lowerCase(token);
        if (!kind.isWord() || exceeds(token, 0, token.length(), MAX_STEMMED_BYTES)) {
            return Bytes.of(word);
        }
        Dictionary dictionary = kind.isAsciiWord() ? asciiWords : words;
        if (dictionary.stopWords().contains(word)) {
            return null;
        }
        SnowballStemmer stemmer = dictionary.stemmer();
        if (stemmer == null) {
            return Bytes.of(word);
        }
        stemmer.setCurrent(
                dictionary.language() == TextSearchConfig.GERMAN
                        ? GermanSuffixes.shorten(word)
                        : word);
        stemmer.stem();
        String stem = stemmer.getCurrent();
        return Bytes.of(stem.isEmpty() ? word : stem);
    }

    /// Letter by letter, whatever surrounds it.
    private static String lowerCase(String token) {
        StringBuilder lower = new StringBuilder(token.length());
        int at = 0;
        while (at < token.length()) {
            int c = token.codePointAt(at);
            lower.appendCodePoint(Character.toLowerCase(c));
            at += Character.charCount(c);
        }
        return lower.toString();
    }

    private static @Nullable SnowballStemmer stemmerOf(TextSearchConfig language) {
        return switch (language) {
            case SIMPLE -> null;
            case ARABIC -> new ArabicStemmer();
            case ARMENIAN -> new ArmenianStemmer();
            case BASQUE -> new BasqueStemmer();
            case CATALAN -> new CatalanStemmer();
            case DANISH -> new DanishStemmer();
            case DUTCH -> new DutchStemmer();
            case ENGLISH -> new EnglishStemmer();
            case ESTONIAN -> new EstonianStemmer();
            case FINNISH -> new FinnishStemmer();
            case FRENCH -> new FrenchStemmer();
            case GERMAN -> new GermanStemmer();
            case GREEK -> new GreekStemmer();
            case HINDI -> new HindiStemmer();
            case HUNGARIAN -> new HungarianStemmer();
            case INDONESIAN -> new IndonesianStemmer();
            case IRISH -> new IrishStemmer();
            case ITALIAN -> new ItalianStemmer();
            case LITHUANIAN -> new LithuanianStemmer();
            case NEPALI -> new NepaliStemmer();
            case NORWEGIAN -> new NorwegianStemmer();
            case PORTUGUESE -> new PortugueseStemmer();
            case ROMANIAN -> new RomanianStemmer();
            case RUSSIAN -> new RussianStemmer();
            case SERBIAN -> new SerbianStemmer();
            case SPANISH -> new SpanishStemmer();
            case SWEDISH -> new SwedishStemmer();
            case TAMIL -> new TamilStemmer();
            case TURKISH -> new TurkishStemmer();
            case YIDDISH -> new YiddishStemmer();
        };
    }
}
