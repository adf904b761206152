package io.coppice.planner;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/// A statement and its whole plan, from a file under `src/test/resources/plans`.
///
///     # What the case shows
///     set coppice.enable_shard_pruning off
///     resize customer 3000000
///     SELECT ...
///     ----
///     the plan, as [PlanOutline] prints it, or the error
record PlanCase(String title, List<String> setup, String sql, String expected) {
    static final Path FOLDER = Path.of("src/test/resources/plans");

    static List<PlanCase> read(Path file) throws IOException {
        return Splitter.on("\n\n")
                .splitToStream(Files.readString(file))
                .map(PlanCase::parse)
                .toList();
    }

    private static PlanCase parse(String text) {
        List<String> lines = text.lines().toList();
        int divider = lines.indexOf("----");
        List<String> given = lines.subList(1, divider);
        List<String> setup = Lists.filter(given, line -> line.matches("(set|resize) .*"));
        return new PlanCase(
                lines.getFirst().substring("# ".length()),
                setup,
                String.join("\n", Lists.except(given, setup)),
                String.join("\n", lines.subList(divider + 1, lines.size())));
    }

    ShopCatalog shop() {
        ShopCatalog shop = new ShopCatalog();
        for (String line : setup) {
            List<String> words = Splitter.on(' ').splitToList(line);
            if (words.getFirst().equals("set")) {
                shop.set(words.get(1), words.get(2));
            } else {
                shop.resize(words.get(1), Long.parseLong(words.get(2)));
            }
        }
        return shop;
    }

    void check() {
        assertThat(actual()).as(sql).isEqualTo(expected);
    }

    private String actual() {
        try {
            return shop().plan(sql).stripTrailing();
        } catch (SqlError error) {
            return "ERROR " + error.state().code() + ": " + error.getMessage();
        }
    }

    @Override
    public String toString() {
        return title;
    }
}
