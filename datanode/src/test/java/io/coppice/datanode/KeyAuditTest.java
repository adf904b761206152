package io.coppice.datanode;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.catalog.model.GlobalKey;
import io.coppice.catalog.model.KeyTable;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.shard.KeyMessages;
import io.coppice.cluster.shard.KeyMessages.Digest;
import io.coppice.cluster.shard.KeyMessages.Edit;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Each way in which a key table could disagree with its rows is noticed. The rows have the keys 7 and 8,
/// and the ids 1 and 2.
@Timeout(60)
class KeyAuditTest {
    private static final int GROUP = 1;

    private Rig rig;
    private Rig.Work work;
    private KeyTable keyTable;

    @BeforeEach
    void insertRowsWithoutEntries(@TempDir Path folder) throws IOException {
        rig = new Rig(folder, 1, 1);
        work = rig.begin().insert(GROUP, LongStream.of(7, 8));
        Table item = rig.table;
        AtomicLong oids = new AtomicLong(30_000);
        keyTable =
                KeyTable.create(
                        item, item.index(Rig.KEY_INDEX), oids::incrementAndGet, List.of(2000L));
        GlobalKey key = new GlobalKey(Rig.KEY_INDEX, keyTable.oid(), item.shardIds().getFirst());
        List<Table> tables =
                List.of(keyTable.table(), item.edited(draft -> draft.globalKeys = List.of(key)));
        List<ShardMessages.Redefinition> changes =
                Lists.map(tables, table -> new ShardMessages.Redefinition(table.oid(), table));
        rig.client.call(GROUP, new ShardMessages.Define(GROUP, work.handle(), changes));
        add(7, 1);
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void aMissingEntryShowsUntilItIsAdded() {
        assertThat(digest().entries()).isOne();
        assertThat(digest().checksum()).isNotZero();

        add(8, 2);
        assertThat(digest()).isEqualTo(new Digest(2, 2, 0, 0));
    }

    @Test
    void anEntryForAnotherRowShows() {
        add(8, 3);
        assertThat(digest().checksum()).isNotZero();
    }

    @Test
    void aRepeatedKeyShows() {
        add(7, 2);
        assertThat(digest().duplicates()).isOne();
    }

    private void add(long key, long id) {
        List<SqlType> types = Collections.nCopies(4, SqlType.INT8);
        Object[] entry = {key, rig.table.oid(), 0L, id};
        Batch rows = Batch.ofRows(types, Collections.singletonList(entry));
        var entries = new KeyMessages.Entries(Edit.ADD_UNCHECKED, keyTable.oid(), 0, rows);
        rig.client.call(GROUP, new KeyMessages.EditEntries(GROUP, work.handle(), entries));
        work.handle(); // The entry was written under this number.
    }

    private Digest digest() {
        var keys = List.of(new KeyMessages.LeafKey(rig.table.oid(), Rig.KEY_INDEX));
        return rig.client.call(
                GROUP, new KeyMessages.DigestEntries(GROUP, work.handle(), keyTable.oid(), keys));
    }
}
