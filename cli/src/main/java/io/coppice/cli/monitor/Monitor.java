package io.coppice.cli.monitor;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.coppice.cluster.client.CloseStack;
import io.coppice.datanode.Datanode;
import io.coppice.datanode.maintenance.Backlog;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.spill.MemoryBudget;
import io.coppice.transport.Address;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/// Serves `/metrics` and `/health` for the nodes of this JVM.
public final class Monitor implements AutoCloseable {
    private static final int OK = 200;
    private static final int NOT_FOUND = 404;
    private static final int UNAVAILABLE = 503;

    private final CompositeMeterRegistry meters = new CompositeMeterRegistry();
    private final CloseStack parts = new CloseStack();
    private volatile Runnable healthCheck =
            () -> {
                throw SqlError.of(
                        SqlState.CANNOT_CONNECT_NOW, "the database system is starting up");
            };
    private String whereabouts = "";

    /// @param address null to keep and serve nothing
    public Monitor(@Nullable Address address) throws IOException {
        if (address != null) {
            serve(address);
        }
    }

    public MeterRegistry meters() {
        return meters;
    }

    /// For the end of the line that says that the server is ready.
    public String whereabouts() {
        return whereabouts;
    }

    /// The server is healthy from now on, whenever `check` throws no [SqlError].
    public void ready(Runnable check) {
        healthCheck = check;
    }

    public void watch(Datanode node) {
        gauge("coppice.buffer.rows", node, Backlog::bufferedRows);
        gauge("coppice.buffer.bytes", node, Backlog::bufferedBytes);
        gauge("coppice.segments", node, Backlog::segments);
        gauge("coppice.merge.backlog.segments", node, Backlog::segmentsToMerge);
        gauge("coppice.replication.lag.entries", node, Backlog::laggingEntries);
    }

    private void gauge(String name, Datanode node, ToLongFunction<Backlog> part) {
        Gauge.builder(name, () -> node.backlogs().stream().mapToLong(part).sum())
                .tag("node", node.address().toString())
                .register(meters);
    }

    private void serve(Address address) throws IOException {
        HttpServer server;
        try {
            server = HttpServer.create(new InetSocketAddress(address.host(), address.port()), 0);
        } catch (IOException e) {
            throw new IOException("cannot listen on " + address + ": " + e.getMessage(), e);
        }
        PrometheusMeterRegistry prometheus = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        meters.add(prometheus);
        List.of(
                        new JvmMemoryMetrics(),
                        parts.add(new JvmGcMetrics()),
                        new JvmThreadMetrics(),
                        new ProcessorMetrics())
                .forEach(binder -> binder.bindTo(meters));
        Gauge.builder("coppice.query.memory.bytes", MemoryBudget.OF_THIS_JVM::reservedBytes)
                .register(meters);
        Gauge.builder("coppice.query.memory.limit.bytes", MemoryBudget.OF_THIS_JVM::limitBytes)
                .register(meters);
        server.createContext(
                "/",
                exchange -> {
                    switch (exchange.getRequestURI().getPath()) {
                        case "/metrics" -> answer(exchange, OK, prometheus.scrape());
                        case "/health" -> answerHealth(exchange);
                        default -> answer(exchange, NOT_FOUND, "Try /metrics or /health.\n");
                    }
                });
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();
        parts.add(() -> server.stop(0));
        whereabouts = ", metrics on " + new Address(address.host(), server.getAddress().getPort());
    }

    private void answerHealth(HttpExchange exchange) throws IOException {
        try {
            healthCheck.run();
            answer(exchange, OK, "ok\n");
        } catch (SqlError e) {
            answer(exchange, UNAVAILABLE, e.getMessage() + "\n");
        }
    }

    private static void answer(HttpExchange exchange, int status, String text) throws IOException {
        try (exchange) {
            byte[] body = text.getBytes(StandardCharsets.UTF_8);
            exchange.getResponseHeaders()
                    .set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        parts.close();
    }
}
