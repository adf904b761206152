package io.coppice.datanode.group;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Table;
import io.coppice.cluster.commit.Decision;
import io.coppice.consensus.Durable;
import io.coppice.datanode.rows.BufferedRow;
import io.coppice.datanode.rows.Deletes;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.RowStore;
import io.coppice.datanode.rows.Run;
import io.coppice.datanode.rows.SegmentFile;
import io.coppice.datanode.rows.SegmentFolder;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.datanode.shard.GroupState;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.serial.Serial;
import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;

/// A group's state at one log index: the file `state`, beside hard links to the segments that it names.
///
///     state  = format:i32 record*          the first is a Header, and each other a ShardImage
///     record = length:i32 checksum:i32 CBOR
final class Checkpoint {
    static final int FORMAT = 1;
    private static final String STATE = "state";

    @Stored(fields = "index term tables shards prepared decisions")
    record Header(
            long index,
            long term,
            List<Table> tables,
            int shards,
            List<GroupCommand.Prepared> prepared,
            List<Decision> decisions) {}

    /// @param buffer the columns with `columnIds`, then each version's id, birth and death
    @Stored(fields = "shard oldestSnapshot newestCommit nextRowId horizon columnIds buffer runs")
    private record ShardImage(
            long shard,
            long oldestSnapshot,
            long newestCommit,
            long nextRowId,
            long horizon,
            List<Integer> columnIds,
            Batch buffer,
            List<RunImage> runs) {}

    @Stored(fields = "segment stamp sortedBy deaths")
    private record RunImage(
            long segment, long stamp, List<Integer> sortedBy, List<DeletedRowsImage> deaths) {}

    @Stored(fields = "stamp positions")
    private record DeletedRowsImage(long stamp, byte[] positions) {}

    private Checkpoint() {}

    static void write(Path folder, Header header, GroupState state) throws IOException {
        try (DataOutputStream out =
                new DataOutputStream(
                        new BufferedOutputStream(Files.newOutputStream(folder.resolve(STATE))))) {
            out.writeInt(FORMAT);
            writeRecord(out, header);
            for (Shard shard : state.tables().shards()) {
                writeRecord(out, shard.exclusively(() -> capture(shard, state.horizon(), folder)));
            }
        }
    }

    private static ShardImage capture(Shard shard, long horizon, Path folder) {
        RowSet rows = shard.rows().current();
        List<BufferedRow> buffered =
                rows.buffer().rows().stream().filter(row -> row.died() > horizon).toList();
        Batch buffer =
                BufferedRow.toBatch(
                                buffered,
                                TableLayout.with(
                                        shard.layout().columnsWithId(), StoredColumn.ROW_VERSION))
                        .withColumns(
                                new LongVector(
                                        SqlType.INT8,
                                        buffered.stream().mapToLong(BufferedRow::died).toArray(),
                                        null));
        List<RunImage> runs = new ArrayList<>();
        for (Run run : rows.runs()) {
            try {
                GroupFiles.link(run.file().files(shard.layout()::needsDerived), folder);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            runs.add(
                    new RunImage(
                            run.file().name(),
                            run.stamp(),
                            run.sortedBy(),
                            run.deletes().list(horizon).stream()
                                    .map(Checkpoint::imageOf)
                                    .toList()));
        }
        return new ShardImage(
                shard.id(),
                shard.oldestSnapshot(),
                shard.newestCommit(),
                shard.nextRowId(),
                horizon,
                shard.layout().table().columnIds(),
                buffer,
                runs);
    }

    private static DeletedRowsImage imageOf(Deletes.DeletedRows deaths) {
        return new DeletedRowsImage(deaths.stamp(), Deletes.pack(deaths.positions()));
    }

    /// Fills an empty `state` with the committed rows, and returns the rest.
    static Header read(Path folder, GroupState state, GroupFiles files) throws IOException {
        try (DataInputStream in =
                new DataInputStream(
                        new BufferedInputStream(Files.newInputStream(folder.resolve(STATE))))) {
            requireFormat(in.readInt());
            Header header = readRecord(in, Header.class, folder);
            files.restore(
                    header.term(),
                    Durable.list(folder).stream().filter(file -> !file.endsWith(STATE)).toList());
            Map<Long, ShardImage> images = new HashMap<>();
            for (int i = 0; i < header.shards(); i++) {
                ShardImage image = readRecord(in, ShardImage.class, folder);
                images.put(image.shard(), image);
                state.raiseHorizon(image.horizon());
            }
            for (Table table : header.tables()) {
                TableVersion definition =
                        state.tables().install(table, shard -> oldestSnapshotOf(shard, images));
                definition
                        .shards()
                        .values()
                        .forEach(
                                shard -> {
                                    ShardImage image = requireNonNull(images.remove(shard.id()));
                                    fill(shard, image, files.live());
                                });
                state.tables().publish(definition);
            }
            return header;
        } catch (EOFException e) {
            throw new IOException("checkpoint " + folder + " is cut short", e);
        }
    }

    private static long oldestSnapshotOf(long shard, Map<Long, ShardImage> images) {
        return requireNonNull(images.get(shard)).oldestSnapshot();
    }

    private static void fill(Shard shard, ShardImage image, SegmentFolder folder) {
        shard.skipIdsBelow(image.nextRowId());
        shard.noteDeparture(image.newestCommit());
        shard.commit(image.newestCommit(), store -> fill(store, image, folder));
    }

    private static void fill(RowStore store, ShardImage image, SegmentFolder folder) {
        for (RunImage saved : image.runs()) {
            Run run =
                    new Run(
                            SegmentFile.open(folder, saved.segment()),
                            saved.stamp(),
                            saved.sortedBy());
            saved.deaths()
                    .forEach(
                            deaths -> {
                                int[] positions = Deletes.unpack(deaths.positions());
                                run.deletes().mark(deaths.stamp(), positions);
                            });
            store.add(run);
            run.file().release();
        }
        long[] births = ((LongVector) image.buffer().column(image.columnIds().size() + 1)).values();
        long[] deaths = ((LongVector) image.buffer().column(image.columnIds().size() + 2)).values();
        for (int row = 0; row < image.buffer().size(); row++) {
            BufferedRow version =
                    BufferedRow.of(image.columnIds(), image.buffer(), row, births[row]);
            version.setDied(deaths[row]);
            store.current().buffer().append(version);
        }
    }

    static void requireFormat(int format) {
        if (format != FORMAT) {
            throw new IllegalStateException(
                    "a replica group is in format "
                            + format
                            + ", and this release reads format "
                            + FORMAT);
        }
    }

    private static void writeRecord(DataOutputStream out, Object value) throws IOException {
        byte[] bytes = Serial.write(value);
        out.writeInt(bytes.length);
        out.writeInt(checksum(bytes));
        out.write(bytes);
    }

    private static <T> T readRecord(DataInputStream in, Class<T> type, Path folder)
            throws IOException {
        int length = in.readInt();
        int expected = in.readInt();
        byte[] bytes = in.readNBytes(Math.max(0, length));
        if (checksum(bytes) != expected) {
            throw new IOException("checkpoint " + folder + " is damaged");
        }
        return Serial.read(bytes, type);
    }

    private static int checksum(byte[] bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return (int) checksum.getValue();
    }
}
