package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Index;
import io.coppice.coordinator.ddl.storage.TableOptions;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.sql.ast.Option;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/// Checks an index's WITH clause. PostgreSQL's own options only tune its storage, and are kept for dumps.
final class IndexOptions {
    private IndexOptions() {}

    static Map<String, String> of(Index.Kind kind, List<Option> options) {
        Map<String, String> checked = new LinkedHashMap<>();
        options.forEach(option -> checked.put(option.name(), valueOf(kind, option)));
        return checked;
    }

    private static String valueOf(Index.Kind kind, Option option) {
        return switch (kind + " " + option.name()) {
            case "BLOOM fpp" -> number(option, "0.000001", "0.5").toPlainString();
            case "BLOOM max_bytes" -> integer(option, 64, 16 << 20);
            case "BTREE fillfactor", "HASH fillfactor", "GIST fillfactor", "SPGIST fillfactor" ->
                    integer(option, 10, 100);
            case "GIN gin_pending_list_limit" -> integer(option, 64, Integer.MAX_VALUE);
            case "BRIN pages_per_range" -> integer(option, 1, 131_072);
            case "BTREE deduplicate_items", "GIN fastupdate", "BRIN autosummarize" -> truth(option);
            case "GIST buffering" -> "auto".equals(option.value()) ? "auto" : truth(option);
            default -> throw TableOptions.unrecognized(option);
        };
    }

    private static String truth(Option option) {
        String value = Objects.requireNonNullElse(option.value(), "true");
        try {
            var _ = SqlType.BOOL.parse(value, TextContext.UTC);
            return value;
        } catch (SqlError _) {
            throw invalid("boolean", option);
        }
    }

    private static String integer(Option option, int least, int greatest) {
        return number(option, Integer.toString(least), Integer.toString(greatest))
                .toBigInteger()
                .toString();
    }

    private static BigDecimal number(Option option, String least, String greatest) {
        BigDecimal value;
        try {
            value = new BigDecimal(String.valueOf(option.value()).strip());
        } catch (NumberFormatException _) {
            throw invalid("numeric", option);
        }
        if (value.compareTo(new BigDecimal(least)) < 0
                || value.compareTo(new BigDecimal(greatest)) > 0) {
            throw SqlError.of(
                            SqlState.INVALID_PARAMETER_VALUE,
                            "value %s out of bounds for option \"%s\"",
                            option.value(),
                            option.name())
                    .detail("Valid values are between \"%s\" and \"%s\".", least, greatest);
        }
        return value;
    }

    private static SqlError invalid(String type, Option option) {
        return SqlError.of(
                SqlState.INVALID_PARAMETER_VALUE,
                "invalid value for %s option \"%s\": %s",
                type,
                option.name(),
                option.value());
    }
}
