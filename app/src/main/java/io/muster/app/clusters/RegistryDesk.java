package io.muster.app.clusters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.HttpStatus;
import io.muster.app.clusters.ClusterRecord.State;
import io.muster.app.clusters.Operation.Kind;
import io.muster.config.ConfigException;
import io.muster.core.value.BadInputException;
import io.muster.core.value.ShellWord;
import io.muster.portal.clusters.ClusterDesk;
import io.muster.portal.site.SiteProfile;
import io.muster.portal.site.SiteStore;
import io.muster.portal.web.Problem;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/**
 * The portal's side of {@link Clusters}. Whatever reaches a cloud does so in a {@code muster cluster} of its own, which
 * gets the site's credentials in its environment. The controller's own groups therefore never see them.
 */
public final class RegistryDesk implements ClusterDesk {
    /** The site's cloud when the portal made a cluster. One without it is reached as the command line reaches it. */
    private static final String ACCOUNT = "portal.account";

    private static final String NOTES = "portal.notes";
    private static final int SECONDS_TO_BEGIN = 5;
    private static final int SECONDS_TO_ANSWER = 120;

    private final Path folder;
    private final Clusters clusters;
    private final SiteStore site;

    private interface Work<T> {
        T run() throws IOException, InterruptedException;
    }

    public RegistryDesk(Path folder, SiteStore site) {
        this.folder = folder.toAbsolutePath();
        this.site = site;
        clusters = new Clusters(folder);
    }

    @Override
    public Map<String, String> templates() {
        var all = new LinkedHashMap<String, String>();
        Stream.of(BuiltIn.values()).forEach(template -> all.put(template.word(), template.purpose()));
        return all;
    }

    @Override
    public List<Field> fields(Blueprint blueprint) throws IOException {
        return translating(new Questionnaire(blueprint, site.profile())::fields);
    }

    @Override
    public void create(String name, Blueprint blueprint, Map<String, String> values, boolean emulated)
            throws IOException {
        SiteProfile profile = site.profile();
        var _ = translating(() -> {
            Recipe.Made made = new Questionnaire(blueprint, profile).make(name, values, emulated);
            Submission given = made.submission();
            var labels = new TreeMap<>(given.labels());
            labels.put(NOTES, String.join("\n", made.notes()));
            labels.put(ACCOUNT, profile.cloud().provider());
            return clusters.create(name, new Submission(given.source(), given.yaml(), labels), emulated);
        });
    }

    /** One record that cannot be read does not hide the others. */
    @Override
    public List<Summary> list() throws IOException {
        var all = new ArrayList<Summary>();
        for (String name : clusters.names()) {
            try {
                all.add(find(name));
            } catch (Problem e) {
                all.add(new Summary(
                        name,
                        "unreadable",
                        false,
                        "",
                        "",
                        Instant.EPOCH,
                        e.getMessage(),
                        Set.of(),
                        List.of(),
                        List.of(),
                        List.of()));
            }
        }
        return all;
    }

    @Override
    public Summary find(String name) throws IOException {
        ClusterStatus status = translating(() -> clusters.status(name));
        ClusterRecord cluster = status.cluster();
        Operation unfinished = status.busy() ? null : cluster.operation();
        return new Summary(
                name,
                status.words(),
                status.busy(),
                ClusterListing.where(cluster),
                cluster.configuration().source(),
                cluster.created(),
                unfinished == null ? "" : Objects.requireNonNullElse(unfinished.failure(), "It was cut short."),
                actionsFor(status),
                ClusterListing.steps(cluster.events()).stream()
                        .map(row -> new ClusterDesk.Step(row.at(), row.operation(), row.step(), row.outcome()))
                        .toList(),
                cluster.configuration().labels().getOrDefault(NOTES, "").lines().toList(),
                cluster.kept());
    }

    /** A terminate may have to wait minutes for a start to give up, and then does so after the page has been answered. */
    @Override
    public void begin(String name, Action action) throws IOException {
        Map<String, String> variables = variablesOf(name);
        var _ = within(SECONDS_TO_BEGIN, () -> {
            switch (action) {
                case START -> clusters.performInBackground(name, Kind.START, variables);
                case STOP -> clusters.performInBackground(name, Kind.STOP, variables);
                case TERMINATE -> clusters.performInBackground(name, Kind.TERMINATE, variables);
                case DELETE -> clusters.delete(name);
            }
            return action;
        });
    }

    @Override
    public Machines machines(String name) throws IOException {
        return JsonMapper.shared().readValue(ask(name, "show", name, "--json"), Machines.class);
    }

    @Override
    public Entrance connect(String name, String user) throws IOException {
        return clusters.env(translating(() -> clusters.status(name)).cluster()).isPresent()
                ? new Entrance(ask(name, "connect", name, "muster login --user " + ShellWord.quote(user)), "")
                : new Entrance("", ask(name, "connect", "--dry-run", name));
    }

    private static Set<Action> actionsFor(ClusterStatus status) {
        State state = status.cluster().state();
        Operation operation = status.cluster().operation();
        boolean ending = operation != null && operation.kind().terminates() && state.exists();
        var actions = EnumSet.noneOf(Action.class);
        if (status.busy() ? !ending : state.exists()) {
            actions.add(Action.TERMINATE);
        }
        if (!status.busy() && !ending) {
            // A start also mends a running cluster whose daemons have died.
            actions.add(Action.START);
            if (state != State.STOPPED) {
                actions.add(state.exists() ? Action.STOP : Action.DELETE);
            }
        }
        return actions;
    }

    private Map<String, String> variablesOf(String name) throws IOException {
        ClusterRecord cluster = translating(() -> clusters.status(name)).cluster();
        String provider = cluster.configuration().labels().get(ACCOUNT);
        SiteProfile.CloudAccount account = site.profile().cloud();
        if (provider == null || cluster.emulated()) {
            return Map.of();
        }
        if (cluster.provider().equals(account.provider())) {
            return account.variables();
        }
        if (cluster.provider().equals(provider) && cluster.state().exists()) {
            throw new Problem(
                    HttpStatus.CONFLICT,
                    "Cluster %s was made with the site's account for %s, which has been replaced. Enter that again under Site, or use muster cluster with its credentials."
                            .formatted(name, provider));
        }
        return Map.of();
    }

    private String ask(String name, String... words) throws IOException {
        Process process = Clusters.command(folder, variablesOf(name), words).start();
        try {
            var errors =
                    new FutureTask<>(() -> new String(process.getErrorStream().readAllBytes(), UTF_8));
            Thread.ofVirtual().start(errors);
            return within(SECONDS_TO_ANSWER, () -> {
                        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
                        if (process.waitFor() != 0) {
                            throw ClusterException.failed(outcome(errors, SECONDS_TO_ANSWER)
                                    .orElse("")
                                    .strip());
                        }
                        return printed.strip();
                    })
                    .orElseThrow(() -> new Problem(
                            HttpStatus.GATEWAY_TIMEOUT, "The cluster's cloud did not answer in time. Try again."));
        } finally {
            process.destroy();
        }
    }

    /** Nothing if the work is not done by then, in which case it goes on. */
    private static <T> Optional<T> within(int seconds, Work<T> work) throws IOException {
        var task = new FutureTask<>(work::run);
        Thread.ofPlatform().daemon().name("clusters").start(task);
        return translating(() -> outcome(task, seconds));
    }

    private static <T> Optional<T> outcome(Future<T> task, int seconds) throws IOException, InterruptedException {
        try {
            return Optional.of(task.get(seconds, TimeUnit.SECONDS));
        } catch (TimeoutException _) {
            return Optional.empty();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            throw new IOException(e.getCause());
        }
    }

    private static <T> T translating(Work<T> work) throws IOException {
        try {
            return work.run();
        } catch (ClusterException e) {
            throw new Problem(
                    switch (e.kind()) {
                        case NOT_FOUND -> HttpStatus.NOT_FOUND;
                        case EXISTS, BUSY -> HttpStatus.CONFLICT;
                        case REFUSED -> HttpStatus.UNPROCESSABLE_CONTENT;
                        case FAILED -> HttpStatus.BAD_GATEWAY;
                    },
                    String.valueOf(e.getMessage()));
        } catch (ConfigException | BadInputException e) {
            throw new Problem(HttpStatus.UNPROCESSABLE_CONTENT, String.valueOf(e.getMessage()));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
