package io.muster.controller;

import io.muster.core.gpu.GpuNotice;
import io.muster.core.gpu.GpuOrder;
import io.muster.core.job.Attempt;
import io.muster.core.node.NodeLoad;
import io.muster.core.rules.Endings;
import io.muster.core.rules.GpuReports;
import io.muster.core.rules.History;
import io.muster.core.rules.Interruptions;
import io.muster.core.rules.NodeControl;
import io.muster.core.rules.NodeFaults;
import io.muster.core.rules.Reboots;
import io.muster.core.rules.StepRecords;
import io.muster.core.rules.Transaction;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the controller makes of its agents' streams, whatever carries them. */
public final class AgentSessions {
    private static final Logger LOG = LoggerFactory.getLogger(AgentSessions.class);

    private final Writer writer;
    private final UseLog use;
    private final Consumer<Consumer<Dispatcher>> dispatch;
    private final Map<String, Session> current = new ConcurrentHashMap<>();
    private final Map<String, NodeLoad> loads = new ConcurrentHashMap<>();

    AgentSessions(Writer writer, UseLog use, Consumer<Consumer<Dispatcher>> dispatch) {
        this.writer = writer;
        this.use = use;
        this.dispatch = dispatch;
    }

    /** Begins a session for a node whose identity the transport has checked; nothing if there is no such node. */
    public Optional<Session> open(String node, AgentLink link) {
        return writer.state().nodes().containsKey(node) ? Optional.of(new Session(node, link)) : Optional.empty();
    }

    Map<String, NodeLoad> loads() {
        return loads;
    }

    /** One stream, from its hello to its end. The transport makes one call at a time. */
    public final class Session {
        private final String node;
        private final AgentLink link;
        private volatile int version;

        private Session(String node, AgentLink link) {
            this.node = node;
            this.link = new AgentLink() {
                @Override
                public void send(Order order) {
                    if (order instanceof Order.Reboot reboot && version < 3) {
                        receive(new Notice.Rebooted(
                                reboot.issuedAt(), "its agent is too old; run muster restart there"));
                    } else {
                        link.send(order);
                    }
                }

                @Override
                public void close(String why) {
                    link.close(why);
                }
            };
        }

        public void receive(Notice notice) {
            switch (notice) {
                case Notice.Hello hello -> greet(hello);
                case Notice.Finished finished -> record(tx -> finish(tx, finished));
                case Notice.Exited(var attempt, var report) -> record(tx -> Endings.exited(tx, node, attempt, report));
                case Notice.Prepared(var attempt) -> dispatch.accept(dispatcher -> dispatcher.prepared(node, attempt));
                case Notice.Checked(var fault) -> record(tx -> NodeFaults.checked(tx, node, fault));
                case Notice.Steps(var batch, var steps) -> {
                    var _ = writer.record(tx -> StepRecords.record(tx, node, steps))
                            .thenRun(() -> dispatch.accept(_ -> link.send(new Order.Recorded(batch))));
                }
                case Notice.OfGpus(var gpus) -> {
                    var _ = writer.record(tx -> GpuReports.take(tx, node, gpus)).thenRun(() -> answer(gpus));
                }
                case Notice.Interrupted(var notified) -> record(tx -> Interruptions.noticed(tx, node, notified));
                case Notice.Rebooted(var issuedAt, var fault) -> record(tx -> Reboots.ran(tx, node, issuedAt, fault));
                case Notice.Heartbeat(var load, var readings) -> {
                    loads.put(node, load);
                    use.take(node, readings);
                }
            }
        }

        /** The stream has ended, for whatever reason. */
        public void closed() {
            dispatch.accept(dispatcher -> dispatcher.detach(node, link));
            if (current.remove(node, this)) {
                LOG.info("Node {} has disconnected", node);
                var _ = writer.record(tx -> {
                    if (!current.containsKey(node)) {
                        NodeControl.disconnected(tx, node);
                    }
                });
            }
        }

        private void record(Consumer<Transaction> rule) {
            var _ = writer.record(rule);
        }

        /** Once the notice is stored. It follows that commit's steer, so the node never takes a bad GPU for let off. */
        private void answer(GpuNotice notice) {
            if (notice instanceof GpuNotice.Found found) {
                dispatch.accept(_ -> link.send(new Order.ForGpus(new GpuOrder.Recorded(found.id()))));
            } else if (notice instanceof GpuNotice.Inventory) {
                GpuLog.warnOf(writer.state(), node);
            }
        }

        private void finish(Transaction tx, Notice.Finished finished) {
            GpuReports.used(tx, node, finished.attempt(), finished.gpuUse());
            Endings.finished(tx, node, finished.attempt(), finished.report(), finished.fault());
        }

        private void greet(Notice.Hello hello) {
            version = hello.version();
            Optional<String> mismatch = Notice.mismatch(Notice.VERSION, Notice.OLDEST, version);
            if (mismatch.isPresent()) {
                link.close(mismatch.get());
                return;
            }
            LOG.info(
                    "Node {} has connected, with {} jobs running",
                    node,
                    hello.running().size());
            loads.put(node, hello.load());
            Session replaced = current.put(node, this);
            if (replaced != null) {
                replaced.link.close("another agent has connected as " + node);
            }
            List<Attempt> known = Stream.concat(
                            hello.running().stream(), hello.finished().stream().map(Notice.Finished::attempt))
                    .toList();
            var _ = writer.record(tx -> {
                        GpuReports.greeted(tx, node, hello.facts(), hello.gpus());
                        hello.finished().forEach(each -> finish(tx, each));
                        History.greeted(tx, node, known);
                        NodeFaults.freedOf(tx, node, attempt -> !hello.running().contains(attempt));
                        // A later session may have come and gone already.
                        if (equals(current.get(node))) {
                            NodeControl.connected(tx, node, hello.facts());
                        }
                    })
                    .thenRun(() -> dispatch.accept(dispatcher -> {
                        if (equals(current.get(node))) {
                            dispatcher.attach(node, link, known);
                            hello.gpus().forEach(this::answer);
                        }
                    }));
        }
    }
}
