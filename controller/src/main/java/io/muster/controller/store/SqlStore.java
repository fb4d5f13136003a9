package io.muster.controller.store;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.muster.controller.store.Database.Session;
import io.muster.core.account.Item;
import io.muster.core.account.Pool;
import io.muster.core.api.HistoryQuery;
import io.muster.core.api.PortalLogins;
import io.muster.core.api.Reply;
import io.muster.core.api.Settings;
import io.muster.core.audit.AuditEntry;
import io.muster.core.audit.AuditQuery;
import io.muster.core.cloud.CloudEvent;
import io.muster.core.cloud.Machine;
import io.muster.core.gpu.GpuEvent;
import io.muster.core.job.Announcement;
import io.muster.core.job.Attempt;
import io.muster.core.job.Job;
import io.muster.core.job.JobEvent;
import io.muster.core.job.JobId;
import io.muster.core.job.JobRef;
import io.muster.core.job.Payload;
import io.muster.core.node.Outage;
import io.muster.core.node.Partition;
import io.muster.core.rules.Change;
import io.muster.core.state.ClusterState;
import io.muster.core.state.Site;
import io.muster.core.step.Step;
import io.muster.core.upkeep.Expired;
import io.muster.core.value.Bytes;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The store in an SQL database. */
public final class SqlStore implements Store {
    private static final int PAGE = 500;
    private static final long CACHED_BYTES = 32L << 20;
    private static final int SECRET_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Database database;

    /** Content known to be committed. Most submissions repeat an environment, and most launches follow one closely. */
    private final Cache<String, Bytes> content = Caffeine.newBuilder()
            .maximumWeight(CACHED_BYTES)
            .<String, Bytes>weigher((hash, bytes) -> hash.length() + bytes.size())
            .executor(Runnable::run)
            .build();

    SqlStore(Database database) {
        this.database = database;
    }

    public static SqlStore sqlite(Path file) {
        return new SqlStore(new Database(Sqlite.open(file)));
    }

    /** The hashes under which a payload is stored. */
    public static Payload.Key keyOf(Payload payload) {
        return new Payload.Key(hash(payload.script()), hash(payload.environment()), hash(payload.arguments()));
    }

    @Override
    public ClusterState load(Site site, Instant now) {
        return database.read(session -> new Recovery(site.with(SiteRows.roster(session)), now).load(session, now));
    }

    @Override
    public List<Item> declaredAccounts() {
        return database.read(AccountRows::declared);
    }

    @Override
    public void commit(Site site, List<Change> changes) {
        content.putAll(database.write(session -> write(session, site, changes)));
    }

    @Override
    public Payload payload(Payload.Key key) {
        return new Payload(content(key.script()), content(key.environment()), content(key.arguments()));
    }

    @Override
    public void history(HistoryQuery query, Consumer<List<Job>> pages) {
        List<JobRows.Key> keys = database.read(session -> JobRows.candidates(session, query));
        var refs = new HashMap<JobId, JobRef>();
        JobRef.merged(query.filter().jobs()).forEach(ref -> refs.put(ref.id(), ref));
        for (int start = 0; start < keys.size(); start += PAGE) {
            List<JobRows.Key> some = keys.subList(start, Math.min(keys.size(), start + PAGE));
            pages.accept(database.read(session -> JobRows.read(session, some)).stream()
                    .filter(query::matchesApartFromId)
                    .flatMap(job -> refs.isEmpty() ? Stream.of(job) : named(refs, job))
                    .toList());
        }
    }

    @Override
    public List<JobEvent.Logged> events(JobId job) {
        return database.read(session -> {
            var events = new ArrayList<JobEvent.Logged>();
            session.query(
                    "SELECT doc FROM job_event WHERE job_id = ? ORDER BY position",
                    row -> events.add(Docs.read(row, 1, JobEvent.Logged.class)),
                    job.number());
            return events;
        });
    }

    @Override
    public List<Step> steps(List<Attempt> attempts, boolean runningOnly) {
        return database.read(session -> StepRows.read(session, attempts, runningOnly));
    }

    @Override
    public List<Outage> outages(Instant from, Instant to) {
        return database.read(session -> OutageRows.read(session, from, to));
    }

    @Override
    public List<GpuEvent> gpuEvents(String uuid, int most) {
        return database.read(session -> GpuRows.events(session, uuid, most));
    }

    @Override
    public List<CloudEvent> cloudEvents(int most) {
        return database.read(session -> MachineRows.events(session, most));
    }

    @Override
    public List<Machine> machines(Instant from, Instant to) {
        return database.read(session -> MachineRows.between(session, from, to));
    }

    @Override
    public String bootLog(String node) {
        return database.read(session -> MachineRows.bootLog(session, node));
    }

    @Override
    public Optional<Outgoing> nextAnnouncement(Announcement.Channel channel) {
        return database.read(session -> OutboxRows.first(session, channel));
    }

    @Override
    public List<PortalLogins.Session> sessions() {
        return database.read(SessionRows::read);
    }

    @Override
    public List<AuditEntry> audit(AuditQuery query) {
        return database.read(session -> AuditRows.read(session, query));
    }

    @Override
    public List<List<Object>> expired(Expired.Table table, Settings settings, Instant now, int most) {
        return database.read(session -> ExpiredRows.find(session, table, settings, now, most));
    }

    @Override
    public Listings listings() {
        return new SqlListings(database);
    }

    @Override
    public Optional<Reply> receipt(long ticket) {
        return database.readForChange(session -> ReceiptRows.read(session, ticket));
    }

    @Override
    public List<String> neighbours() {
        return database.read(database.backend()::neighbours);
    }

    @Override
    public Optional<Store> neighbour(String cluster) {
        return database.read(session -> database.backend().neighbour(session, cluster))
                .map(other -> new SqlStore(new Database(other)));
    }

    @Override
    public Bytes secret(String name) {
        return database.write(session -> {
            var found = new ArrayList<Bytes>();
            session.query("SELECT bytes FROM secret WHERE name = ?", row -> found.add(Bytes.of(row.getBytes(1))), name);
            if (found.isEmpty()) {
                byte[] key = new byte[SECRET_BYTES];
                RANDOM.nextBytes(key);
                session.update("INSERT INTO secret VALUES (?, ?)", name, key);
                found.add(Bytes.of(key));
            }
            return found.getFirst();
        });
    }

    @Override
    public void close() {
        database.close();
    }

    private static Stream<Job> named(Map<JobId, JobRef> refs, Job job) {
        return Stream.of(job.id(), job.leadId())
                .filter(refs::containsKey)
                .map(id -> requireNonNull(refs.get(id)))
                .filter(ref -> ref.names(job))
                .limit(1)
                .map(ref -> ref.narrow(job));
    }

    /** Returns the content that was new. */
    private Map<String, Bytes> write(Session session, Site site, List<Change> changes) throws SQLException {
        var jobs = new LinkedHashMap<Attempt, Job>();
        var meters = new LinkedHashMap<Pool, Change.OfMeter>();
        var fresh = new LinkedHashMap<String, Bytes>();
        for (Change change : changes) {
            switch (change) {
                case Change.OfPastJob(var job) -> jobs.put(job.attempt(), job);
                case Change.OfJob(var job) -> jobs.put(job.attempt(), job);
                case Change.Logged(var event) ->
                    session.update(
                            "INSERT INTO job_event VALUES (?, (SELECT COALESCE(MAX(position), 0) + 1 FROM job_event WHERE job_id = ?), ?)",
                            event.job().number(),
                            event.job().number(),
                            Docs.of(event));
                case Change.OfNode(var node, var status) ->
                    session.update(
                            "INSERT INTO node_status VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET doc = excluded.doc",
                            node,
                            Docs.of(status));
                case Change.OfPartition(var partition) -> write(session, site, partition);
                case Change.OfReservation reservation -> ReservationRows.write(session, reservation);
                case Change.OfSite ofSite -> SiteRows.write(session, ofSite);
                case Change.NewPayload(var key, var payload) -> {
                    fresh.put(key.script(), payload.script());
                    fresh.put(key.environment(), payload.environment());
                    fresh.put(key.arguments(), payload.arguments());
                }
                case Change.OfMeter meter -> meters.put(meter.pool(), meter);
                case Change.OfService service -> OutageRows.write(session, service);
                case Change.Revised(var revision) -> AccountRows.write(session, revision);
                case Change.AccountsDeclared(var items) -> AccountRows.declare(session, items);
                case Change.Learned learned -> HabitRows.write(session, learned);
                case Change.OfStep(var step) -> StepRows.write(session, step);
                case Change.OfCloud(var ofCloud) -> MachineRows.write(session, ofCloud);
                case Change.OfGpus(var ofGpus) -> GpuRows.write(session, ofGpus);
                case Change.Announced(var channel, var word) -> OutboxRows.add(session, List.of(channel), word);
                case Change.Alerted(var alert, var channels) -> OutboxRows.add(session, channels, alert);
                case Change.OfSession ofSession -> SessionRows.write(session, ofSession);
                case Change.Answered answered -> ReceiptRows.write(session, answered);
                case Change.Audited(var entry) -> AuditRows.write(session, entry);
                case Change.OfUse use -> SqlListings.write(session, use);
                case Change.Dropped(var rows) -> drop(session, rows);
                case Change.Tried tried -> OutboxRows.update(session, tried);
                case Change.Signalled _, Change.StepSignalled _ -> {}
            }
        }
        for (Job job : jobs.values()) {
            JobRows.write(session, job);
        }
        SqlListings.writeLinks(session, changes);
        for (Change.OfMeter meter : meters.values()) {
            MeterRows.write(session, meter);
        }
        fresh.keySet().removeIf(hash -> content.getIfPresent(hash) != null);
        for (Map.Entry<String, Bytes> entry : fresh.entrySet()) {
            session.update(
                    "INSERT INTO content VALUES (?, ?) ON CONFLICT DO NOTHING",
                    entry.getKey(),
                    entry.getValue().toArray());
        }
        return fresh;
    }

    /** A later change of the same commit may have removed the partition. */
    private static void write(Session session, Site site, Partition partition) throws SQLException {
        for (Partition declared : site.layout().partitions()) {
            if (declared.name().equals(partition.name())) {
                session.update(
                        "INSERT INTO partition_change VALUES (?, ?, ?) ON CONFLICT (name) DO UPDATE SET doc = excluded.doc, declared = excluded.declared",
                        partition.name(),
                        Docs.of(partition),
                        Docs.of(declared));
            }
        }
    }

    /** Content that a submission of the same commit brings is then not in the cache, and so is written again. */
    private void drop(Session session, Expired rows) throws SQLException {
        ExpiredRows.delete(session, rows);
        if (rows.table() == Expired.Table.CONTENT) {
            rows.keys().forEach(key -> content.invalidate((String) key.getFirst()));
        }
    }

    private Bytes content(String hash) {
        return content.get(
                hash,
                _ -> database.read(session -> {
                    var found = new ArrayList<Bytes>();
                    session.query(
                            "SELECT bytes FROM content WHERE hash = ?",
                            row -> found.add(Bytes.of(row.getBytes(1))),
                            hash);
                    return found.getFirst();
                }));
    }

    private static String hash(Bytes bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes.toArray()));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
