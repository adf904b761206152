package io.coppice.coordinator.copy;

import com.google.flatbuffers.FlatBufferBuilder;
import io.coppice.coordinator.system.describe.ValueText;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.netty.buffer.ByteBuf;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowBuffer;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.FBSerializables;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;

/// Writes Arrow's streaming format. The library makes the schema and the messages. The values stay in
/// heap buffers, since its own vectors need `--add-opens`, which an embedding application would lack.
final class ArrowStream implements CopyTarget {
    private static final int BATCH_ROWS = 1 << 16;
    private static final int BATCH_BYTES = 4 << 20;
    private static final int ALIGNMENT = 8;

    private interface Message {
        void writeTo(WriteChannel channel) throws IOException;
    }

    private final List<ArrowColumn> columns;
    private final Consumer<Bytes> output;
    private int rows;

    ArrowStream(
            List<String> names, List<SqlType> types, ValueText valueText, Consumer<Bytes> output) {
        this.output = output;
        columns =
                IntStream.range(0, names.size())
                        .mapToObj(i -> new ArrowColumn(names.get(i), types.get(i), valueText))
                        .toList();
    }

    @Override
    public void start() {
        send(
                channel ->
                        MessageSerializer.serialize(
                                channel,
                                new Schema(columns.stream().map(ArrowColumn::field).toList())));
    }

    @Override
    public void write(Batch batch) {
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).append(batch.column(i), batch.size());
        }
        rows += batch.size();
        if (rows >= BATCH_ROWS
                || buffers().stream().mapToLong(ByteBuf::readableBytes).sum() >= BATCH_BYTES) {
            sendRows();
        }
    }

    @Override
    public void finish() {
        if (rows > 0) {
            sendRows();
        }
        send(channel -> ArrowStreamWriter.writeEndOfStream(channel, IpcOption.DEFAULT));
    }

    private List<ByteBuf> buffers() {
        return columns.stream()
                .flatMap(ArrowColumn::withChildren)
                .flatMap(ArrowColumn::buffers)
                .toList();
    }

    private void sendRows() {
        List<ArrowBuffer> places = new ArrayList<>();
        long bodyBytes = 0;
        for (ByteBuf buffer : buffers()) {
            places.add(new ArrowBuffer(bodyBytes, buffer.readableBytes()));
            bodyBytes +=
                    buffer.writeZero(Math.floorMod(-buffer.readableBytes(), ALIGNMENT))
                            .readableBytes();
        }
        ByteBuffer header = header(places, bodyBytes);
        send(channel -> MessageSerializer.writeMessageBuffer(channel, header.remaining(), header));
        for (ByteBuf buffer : buffers()) {
            if (buffer.isReadable()) {
                output.accept(
                        new Bytes(
                                buffer.array(),
                                buffer.arrayOffset(),
                                buffer.arrayOffset() + buffer.writerIndex()));
            }
        }
        columns.stream().flatMap(ArrowColumn::withChildren).forEach(ArrowColumn::clear);
        rows = 0;
    }

    private ByteBuffer header(List<ArrowBuffer> places, long bodyBytes) {
        List<ArrowFieldNode> counts =
                columns.stream()
                        .flatMap(ArrowColumn::withChildren)
                        .map(ArrowColumn::counts)
                        .toList();
        FlatBufferBuilder builder = new FlatBufferBuilder();
        RecordBatch.startNodesVector(builder, counts.size());
        int nodes = FBSerializables.writeAllStructsToVector(builder, counts);
        RecordBatch.startBuffersVector(builder, places.size());
        int buffers = FBSerializables.writeAllStructsToVector(builder, places);
        return MessageSerializer.serializeMessage(
                builder,
                MessageHeader.RecordBatch,
                RecordBatch.createRecordBatch(builder, rows, nodes, buffers, 0, 0),
                bodyBytes,
                IpcOption.DEFAULT);
    }

    private void send(Message message) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            message.writeTo(new WriteChannel(Channels.newChannel(bytes)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        output.accept(Bytes.of(bytes.toByteArray()));
    }
}
