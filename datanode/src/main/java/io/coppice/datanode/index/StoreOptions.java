package io.coppice.datanode.index;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Cache;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.EnvOptions;
import org.rocksdb.FlushOptions;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.IngestExternalFileOptions;
import org.rocksdb.LRUCache;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.TablePropertiesCollectorFactory;
import org.rocksdb.WriteBufferManager;
import org.rocksdb.WriteOptions;

/// How RocksDB is set up. There is one of these in a JVM, never closed, so its datanodes share one budget.
final class StoreOptions {
    /// Blocks, filters and memtables together, outside the heap.
    private static final long MEMORY_BYTES =
            Math.max(32 << 20, Runtime.getRuntime().maxMemory() / 4);

    /// Of the cache, for the tops of filters and indexes, which long scans would otherwise push out.
    private static final double PROTECTED_SHARE = 0.6;

    /// A part of a filter or of a file's index is used where it is mapped, and checked at each use.
    private static final long PARTITION_BYTES = 1 << 10;

    private static final long FILE_BYTES = 32 << 20;
    private static final long MAX_SKIPPED_ENTRIES = 64;

    /// The most that one compaction reads, and so about the most disk that it needs.
    static final long COMPACTION_BYTES = 12 * FILE_BYTES;

    private static @Nullable StoreOptions shared;

    private final Cache cache = new LRUCache(MEMORY_BYTES, 4, false, PROTECTED_SHARE);

    final DBOptions database = databaseOptions();
    final ColumnFamilyOptions entries = entryOptions();
    final ColumnFamilyOptions markers = tableOptions(new BlockBasedTableConfig());
    final Options files = new Options(database, entries);
    final EnvOptions environment = new EnvOptions();
    final IngestExternalFileOptions ingestion = new IngestExternalFileOptions().setMoveFiles(true);
    final FlushOptions flush = new FlushOptions().setWaitForFlush(true);

    /// A large index seldom needs one key's block again, and the keys that recur are in the heap.
    final ReadOptions singleKey = new ReadOptions().setPrefixSameAsStart(true).setFillCache(false);

    final ReadOptions shortKeyRead =
            new ReadOptions(singleKey).setMaxSkippableInternalKeys(MAX_SKIPPED_ENTRIES);
    final ReadOptions shortRangeRead =
            new ReadOptions()
                    .setTotalOrderSeek(true)
                    .setMaxSkippableInternalKeys(MAX_SKIPPED_ENTRIES);

    /// What a crash loses is built again from the segments.
    final WriteOptions write = new WriteOptions().setDisableWAL(true);

    private StoreOptions() {}

    static synchronized StoreOptions shared() throws IOException {
        if (shared == null) {
            loadLibrary();
            shared = new StoreOptions();
        }
        return shared;
    }

    /// Left to RocksDB, each process that is killed would leave a copy of the library behind.
    private static void loadLibrary() throws IOException {
        File folder = Files.createTempDirectory("coppice").toFile();
        try {
            NativeLibraryLoader.getInstance().loadLibrary(folder.getPath());
            RocksDB.loadLibrary();
        } catch (UnsatisfiedLinkError e) {
            throw new IOException(
                    "cannot load RocksDB from "
                            + folder
                            + "; set java.io.tmpdir to a folder that may hold programs: "
                            + e.getMessage(),
                    e);
        } finally {
            Stream.of(folder.listFiles()).forEach(File::delete);
            var _ = folder.delete();
        }
    }

    private DBOptions databaseOptions() {
        return new DBOptions()
                .setCreateIfMissing(true)
                .setCreateMissingColumnFamilies(true)
                .setAtomicFlush(true)
                .setWriteBufferManager(new WriteBufferManager(MEMORY_BYTES / 4, cache))
                .setMaxBackgroundJobs(Math.max(2, Runtime.getRuntime().availableProcessors() / 2))
                .setMaxOpenFiles(512)
                // As with segments: no system call for a block, and a cold file is read in large
                // steps.
                .setAllowMmapReads(true)
                .setAdviseRandomOnOpen(false)
                .setMaxFileOpeningThreads(2)
                .setAllowFAllocate(false)
                .setMaxManifestFileSize(8 << 20)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setStatsDumpPeriodSec(0)
                .setKeepLogFileNum(2)
                .setMaxLogFileSize(1 << 20);
    }

    private ColumnFamilyOptions entryOptions() {
        BlockBasedTableConfig filtered =
                new BlockBasedTableConfig()
                        .setFilterPolicy(new BloomFilter(10))
                        .setWholeKeyFiltering(false)
                        .setIndexType(IndexType.kTwoLevelIndexSearch)
                        .setPartitionFilters(true)
                        .setMetadataBlockSize(PARTITION_BYTES)
                        .setEnableIndexCompression(false);
        ColumnFamilyOptions options =
                tableOptions(filtered)
                        .useCappedPrefixExtractor(Keyspace.FILTERED_BYTES)
                        .setMemtablePrefixBloomSizeRatio(0.02)
                        .setTargetFileSizeBase(FILE_BYTES)
                        .setMaxCompactionBytes(COMPACTION_BYTES)
                        .setLevel0FileNumCompactionTrigger(CompactionSchedule.USUAL_NEW_FILES)
                        .setLevel0SlowdownWritesTrigger(48)
                        .setLevel0StopWritesTrigger(96);
        try (Options both = new Options(database, options)) {
            both.setTablePropertiesCollectorFactory(
                    List.of(
                            TablePropertiesCollectorFactory.NewCompactOnDeletionCollectorFactory(
                                    8192, 4096, 0.5)));
            return new ColumnFamilyOptions(both);
        }
    }

    private ColumnFamilyOptions tableOptions(BlockBasedTableConfig table) {
        return new ColumnFamilyOptions()
                .setTableFormatConfig(table.setBlockCache(cache).setCacheIndexAndFilterBlocks(true))
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setWriteBufferSize(Math.min(32 << 20, MEMORY_BYTES / 8));
    }
}
