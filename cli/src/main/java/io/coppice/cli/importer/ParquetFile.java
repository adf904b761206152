package io.coppice.cli.importer;

import dev.hardwood.InputFile;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.reader.RowReader;
import dev.hardwood.row.PqInterval;
import dev.hardwood.row.PqList;
import dev.hardwood.row.PqMap;
import dev.hardwood.row.PqStruct;
import dev.hardwood.schema.SchemaNode;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.JsonWriter;
import io.coppice.engine.types.Utf8;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A Parquet file. A list of plain values becomes an array, and anything more nested `jsonb`.
final class ParquetFile implements Source {
    private static final int PROGRESS_ROWS = 4096;

    /// The library tells the terminal how it decodes. A logger keeps its level only while it is held.
    private static final java.util.logging.Logger LIBRARY_LOG =
            java.util.logging.Logger.getLogger("dev.hardwood");

    private final Path file;
    private final List<SchemaNode> fields;
    private List<String> types = List.of();

    ParquetFile(Path file) throws IOException {
        this.file = file;
        LIBRARY_LOG.setLevel(java.util.logging.Level.WARNING);
        try (ParquetFileReader reader = ParquetFileReader.open(InputFile.of(file))) {
            fields = reader.getFileSchema().getRootNode().children();
        } catch (IOException | RuntimeException e) {
            throw unreadable(e);
        }
    }

    @Override
    public List<String> names() {
        return fields.stream().map(SchemaNode::name).toList();
    }

    @Override
    public String placeName() {
        return "row";
    }

    @Override
    public List<String> survey(List<@Nullable String> declared, Progress progress) {
        types =
                IntStream.range(0, fields.size())
                        .mapToObj(i -> declaredOrOwnType(i, declared))
                        .toList();
        return types;
    }

    private String declaredOrOwnType(int i, List<@Nullable String> declared) {
        return Objects.requireNonNullElse(declared.get(i), typeOf(fields.get(i)));
    }

    @Override
    public void read(RowSink sink, Progress progress) throws IOException, SQLException {
        try (ParquetFileReader reader = ParquetFileReader.open(InputFile.of(file));
                RowReader rows = reader.rowReader()) {
            for (long number = 1; rows.hasNext(); number++) {
                rows.next();
                @Nullable String[] values = new String[fields.size()];
                Arrays.setAll(
                        values,
                        i ->
                                rows.isNull(i)
                                        ? null
                                        : text(rows.getValue(i), fields.get(i), types.get(i)));
                sink.accept(new Row(number, values));
                if (number % PROGRESS_ROWS == 0) {
                    progress.at((double) number / reader.getFileMetaData().numRows());
                }
            }
        } catch (RuntimeException e) {
            throw unreadable(e);
        }
    }

    private IOException unreadable(Exception cause) {
        return new IOException(file + " cannot be read as Parquet: " + cause.getMessage(), cause);
    }

    private static String typeOf(SchemaNode field) {
        return switch (field) {
            case SchemaNode.GroupNode group -> groupType(group);
            case SchemaNode.PrimitiveNode column ->
                    switch (column.logicalType()) {
                        case LogicalType.StringType _,
                                LogicalType.EnumType _,
                                LogicalType.NullType _ ->
                                "text";
                        case LogicalType.JsonType _ -> "jsonb";
                        case LogicalType.UuidType _ -> "uuid";
                        case LogicalType.DateType _ -> "date";
                        case LogicalType.TimeType _ -> "time";
                        case LogicalType.IntervalType _ -> "interval";
                        case LogicalType.Float16Type _ -> "real";
                        case LogicalType.TimestampType stamp ->
                                stamp.isAdjustedToUTC() ? "timestamptz" : "timestamp";
                        case LogicalType.DecimalType decimal ->
                                "numeric(" + decimal.precision() + "," + decimal.scale() + ")";
                        case LogicalType.IntType integer when !integer.isSigned() ->
                                integer.bitWidth() == Long.SIZE ? "numeric(20,0)" : "bigint";
                        case null, default ->
                                switch (column.type()) {
                                    case BOOLEAN -> "boolean";
                                    case INT32 -> "integer";
                                    case INT64 -> "bigint";
                                    case INT96 -> "timestamptz";
                                    case FLOAT -> "real";
                                    case DOUBLE -> "double precision";
                                    case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> "bytea";
                                };
                    };
        };
    }

    private static String groupType(SchemaNode.GroupNode group) {
        return group.isList() && group.getListElement() instanceof SchemaNode.PrimitiveNode element
                ? typeOf(element) + "[]"
                : "jsonb";
    }

    private static String text(Object value, SchemaNode field, String type) {
        if (!(field instanceof SchemaNode.GroupNode group)) {
            return value instanceof byte[] bytes && !type.equals("bytea")
                    ? Utf8.validate(Bytes.of(bytes)).toString()
                    : plain(value, field);
        }
        if (value instanceof PqList list && type.endsWith("[]")) {
            return list.values().stream()
                    .map(item -> arrayElement(item, type, group))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        return json(value, field);
    }

    private static String arrayElement(Object item, String type, SchemaNode.GroupNode group) {
        return item == null
                ? "NULL"
                : '"'
                        + text(item, group.getListElement(), type.replace("[]", ""))
                                .replace("\\", "\\\\")
                                .replace("\"", "\\\"")
                        + '"';
    }

    private static String json(@Nullable Object value, SchemaNode field) {
        if (value == null) {
            return "null";
        }
        if (!(field instanceof SchemaNode.GroupNode group)) {
            boolean bare =
                    value instanceof Boolean
                            || (value instanceof Number number
                                    && Double.isFinite(number.doubleValue()));
            return bare ? plain(value, field) : JsonWriter.quote(plain(value, field));
        }
        return switch (value) {
            case PqList list ->
                    list.values().stream()
                            .map(item -> json(item, group.getListElement()))
                            .collect(Collectors.joining(",", "[", "]"));
            case PqMap map ->
                    map.getEntries().stream()
                            .map(entry -> jsonEntry(entry, group))
                            .collect(Collectors.joining(",", "{", "}"));
            case PqStruct struct ->
                    group.children().stream()
                            .map(child -> jsonField(child, struct))
                            .collect(Collectors.joining(",", "{", "}"));
            default ->
                    throw new IllegalArgumentException(
                            "the type of " + field.name() + " is not supported");
        };
    }

    private static String jsonEntry(PqMap.Entry entry, SchemaNode.GroupNode group) {
        return JsonWriter.quote(plain(entry.getKey(), group.getMapKey()))
                + ":"
                + json(entry.getValue(), group.getMapValue());
    }

    private static String jsonField(SchemaNode child, PqStruct struct) {
        return JsonWriter.quote(child.name()) + ":" + json(struct.getValue(child.name()), child);
    }

    private static String plain(Object value, SchemaNode field) {
        boolean unsigned =
                field instanceof SchemaNode.PrimitiveNode column
                        && column.logicalType() instanceof LogicalType.IntType integer
                        && !integer.isSigned();
        return switch (value) {
            case Byte number when unsigned -> Integer.toString(Byte.toUnsignedInt(number));
            case Short number when unsigned -> Integer.toString(Short.toUnsignedInt(number));
            case Integer number when unsigned -> Integer.toUnsignedString(number);
            case Long number when unsigned -> Long.toUnsignedString(number);
            case BigDecimal number -> number.toPlainString();
            case byte[] bytes -> "\\x" + HexFormat.of().formatHex(bytes);
            case PqInterval span ->
                    span.months()
                            + " months "
                            + span.days()
                            + " days "
                            + span.milliseconds()
                            + " milliseconds";
            default -> value.toString();
        };
    }
}
