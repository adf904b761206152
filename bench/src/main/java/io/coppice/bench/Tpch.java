package io.coppice.bench;

import static java.util.Objects.requireNonNull;

import io.coppice.cli.console.Script;
import io.coppice.sql.ast.Query;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// TPC-H, with the data and the query texts of the `io.trino.tpch` library.
@Command(name = "tpch", description = "Loads TPC-H through COPY, and runs its 22 queries.")
final class Tpch extends Benchmark {
    private static final int QUERY_COUNT = 22;

    /// Q11 orders by its second column alone, which has ties.
    private static final Map<Integer, Integer> TIED_COLUMNS = Map.of(11, 1);

    /// @param key the distribution column, or empty for a reference table
    /// @param indexes what PostgreSQL needs to do the queries justice
    private record Table(String name, String key, List<String> indexes, String columns) {}

    private static final List<Table> TABLES =
            List.of(
                    new Table(
                            "region",
                            "",
                            List.of("r_regionkey"),
                            "r_regionkey int, r_name char(25), r_comment varchar(152)"),
                    new Table(
                            "nation",
                            "",
                            List.of("n_nationkey"),
                            "n_nationkey int, n_name char(25), n_regionkey int, n_comment varchar(152)"),
                    new Table(
                            "supplier",
                            "",
                            List.of("s_suppkey"),
                            """
                    s_suppkey int, s_name char(25), s_address varchar(40), s_nationkey int, s_phone char(15),
                    s_acctbal decimal(15,2), s_comment varchar(101)"""),
                    new Table(
                            "customer",
                            "c_custkey",
                            List.of("c_custkey"),
                            """
                    c_custkey int, c_name varchar(25), c_address varchar(40), c_nationkey int, c_phone char(15),
                    c_acctbal decimal(15,2), c_mktsegment char(10), c_comment varchar(117)"""),
                    new Table(
                            "part",
                            "p_partkey",
                            List.of("p_partkey"),
                            """
                    p_partkey int, p_name varchar(55), p_mfgr char(25), p_brand char(10), p_type varchar(25),
                    p_size int, p_container char(10), p_retailprice decimal(15,2), p_comment varchar(23)"""),
                    new Table(
                            "partsupp",
                            "ps_partkey",
                            List.of("ps_partkey, ps_suppkey", "ps_suppkey"),
                            """
                    ps_partkey int, ps_suppkey int, ps_availqty int, ps_supplycost decimal(15,2),
                    ps_comment varchar(199)"""),
                    new Table(
                            "orders",
                            "o_orderkey",
                            List.of("o_orderkey", "o_custkey"),
                            """
                    o_orderkey bigint, o_custkey int, o_orderstatus char(1), o_totalprice decimal(15,2),
                    o_orderdate date, o_orderpriority char(15), o_clerk char(15), o_shippriority int,
                    o_comment varchar(79)"""),
                    new Table(
                            "lineitem",
                            "l_orderkey",
                            List.of("l_orderkey", "l_partkey, l_suppkey"),
                            """
                    l_orderkey bigint, l_partkey int, l_suppkey int, l_linenumber int, l_quantity decimal(15,2),
                    l_extendedprice decimal(15,2), l_discount decimal(15,2), l_tax decimal(15,2),
                    l_returnflag char(1), l_linestatus char(1), l_shipdate date, l_commitdate date,
                    l_receiptdate date, l_shipinstruct char(25), l_shipmode char(10), l_comment varchar(44)"""));

    @Option(
            names = "--scale",
            paramLabel = "SF",
            description = "The scale factor; 1 is about a gigabyte.")
    double scale = 1;

    Tpch() {
        super(3, 5);
    }

    Tpch(double scale, Path data) {
        this();
        this.scale = scale;
        this.data = data;
    }

    @Override
    String title() {
        return "TPC-H SF" + scaleText(scale);
    }

    @Override
    String dataName() {
        return "tpch-" + scaleText(scale);
    }

    @Override
    void prepare(Path folder) throws IOException {
        if (!(scale >= 0.001 && scale <= 300)) {
            throw new IOException("--scale must be between 0.001 and 300");
        }
        for (Table table : TABLES) {
            if (!Files.exists(file(folder, table))) {
                Files.move(generate(table, folder.resolve("unfinished.tbl")), file(folder, table));
            }
        }
    }

    @Override
    void load(BenchDatabase database, Path folder) throws SQLException, IOException {
        for (Table table : TABLES) {
            database.execute("DROP TABLE IF EXISTS " + table.name() + " CASCADE");
            database.execute(
                    "CREATE TABLE "
                            + table.name()
                            + " ("
                            + table.columns().replaceAll(",(?=\\s)|$", " NOT NULL$0")
                            + ")");
            database.executeIf(
                    BenchDatabase.Kind.COPPICE,
                    table.key().isEmpty()
                            ? "SELECT create_reference_table('" + table.name() + "')"
                            : "SELECT create_distributed_table('"
                                    + table.name()
                                    + "', '"
                                    + table.key()
                                    + "')");
            database.load(table.name(), file(folder, table));
            for (String columns : table.indexes()) {
                database.executeIf(
                        BenchDatabase.Kind.POSTGRES,
                        "CREATE INDEX ON " + table.name() + " (" + columns + ")");
            }
        }
        for (int number = 1; number <= QUERY_COUNT; number++) {
            List<String> statements = statements(number);
            for (String view : statements.subList(0, statements.size() - 1)) {
                database.execute(view);
            }
        }
    }

    @Override
    List<Query> queries() throws IOException {
        List<Query> queries = new ArrayList<>();
        for (int number = 1; number <= QUERY_COUNT; number++) {
            String sql = statements(number).getLast();
            Integer tied = TIED_COLUMNS.get(number);
            queries.add(
                    new Query(
                            Integer.toString(number),
                            _ -> sql,
                            tied == null ? OptionalInt.empty() : OptionalInt.of(tied)));
        }
        return queries;
    }

    /// A query, after the views that it needs.
    private static List<String> statements(int number) throws IOException {
        try (InputStream text =
                requireNonNull(
                        TpchTable.class.getResourceAsStream("queries/q" + number + ".sql"))) {
            Script script = new Script("Q" + number, text);
            List<String> statements = new ArrayList<>();
            for (Script.Item item = script.next(); item != null; item = script.next()) {
                statements.add(item.text());
            }
            return statements;
        }
    }

    private Path generate(Table table, Path file) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            for (TpchEntity row : TpchTable.getTable(table.name()).createGenerator(scale, 1, 1)) {
                String line = row.toLine();
                out.append(line, 0, line.length() - "|".length()).append('\n');
            }
        }
        return file;
    }

    private static Path file(Path folder, Table table) {
        return folder.resolve(table.name() + ".tbl");
    }
}
