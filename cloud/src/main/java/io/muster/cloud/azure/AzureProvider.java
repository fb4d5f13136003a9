package io.muster.cloud.azure;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpMethod;
import io.muster.cloud.Batches;
import io.muster.cloud.CloudException;
import io.muster.core.cloud.Answer;
import io.muster.core.cloud.AzureVenue;
import io.muster.core.cloud.Choice;
import io.muster.core.cloud.Failure;
import io.muster.core.cloud.Group;
import io.muster.core.cloud.Instance;
import io.muster.core.cloud.LaunchOrder;
import io.muster.core.cloud.Launched;
import io.muster.core.cloud.MachineType;
import io.muster.core.cloud.Market;
import io.muster.core.cloud.Owner;
import io.muster.core.cloud.Price;
import io.muster.core.cloud.Provider;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Rents VMs from Azure: single ones, or those of a scale set for a group that needs InfiniBand. */
public final class AzureProvider implements Provider {
    private final Owner owner;
    private final String region;
    private final InstantSource clock;
    private final HttpClient http;
    private final Arm arm;
    private final Sizes sizes;
    private final RetailPrices prices;
    private final SingleVms vms;
    private final Throttle consoles;
    private final Map<String, ScaleSet> sets = new ConcurrentHashMap<>();

    /** {@code environment} is all that the chain of credentials sees of the process's. */
    public AzureProvider(AzureVenue venue, Owner owner, Map<String, String> environment, InstantSource clock) {
        this.owner = owner;
        this.clock = clock;
        region = venue.region();
        Session session = Session.open(venue.endpoints().or(environment), environment, clock);
        http = session.http();
        arm = new Arm(venue, session);
        sizes = new Sizes(arm, region, clock);
        prices = new RetailPrices(session, region);
        vms = new SingleVms(arm, owner, region, clock);
        consoles = new Throttle("reads of consoles", 1500, 500, clock);
    }

    @Override
    public Answer<List<MachineType>> describe(Group group) {
        return CloudException.answer(() -> {
            sizes.refresh();
            return group.types().stream().map(type -> describe(group, type)).toList();
        });
    }

    @Override
    public Launched launch(LaunchOrder order) {
        try {
            Choice choice = order.launch().choice();
            Size size = sizeFor(order.group(), choice.type());
            Optional<Failure> bar = size.bars(choice);
            if (bar.isPresent()) {
                return Launched.failed(bar.get());
            }
            Quota quota = Quota.read(arm, region, size, choice.market());
            var blueprint = Blueprint.of(order, size, region);
            return order.group().template().fabric()
                    ? set(ScaleSet.nameFor(owner, order.group().name())).launch(order, blueprint, quota)
                    : vms.launch(order, blueprint, quota);
        } catch (CloudException e) {
            return Launched.failed(e.failure());
        }
    }

    /** The sets come first, since the listing of single VMs reports an end only once. */
    @Override
    public Answer<List<Instance>> list() {
        return CloudException.answer(() -> {
            var instances = new ArrayList<Instance>();
            arm.list(arm.inGroup("virtualMachineScaleSets")).stream()
                    .map(Resource::new)
                    .filter(set -> set.belongsTo(owner, region))
                    .forEach(set -> instances.addAll(set(set.name()).list(set)));
            instances.addAll(vms.list());
            return instances;
        });
    }

    @Override
    public Optional<Failure> terminate(List<String> instances) {
        Map<String, List<String>> calls = instances.stream()
                .collect(Collectors.groupingBy(id -> ScaleSet.holding(id).orElse(id)));
        return Batches.each(calls.keySet().stream().sorted().toList(), name -> {
            if (instances.contains(name)) {
                vms.delete(name);
            } else {
                set(name).delete(calls.getOrDefault(name, List.of()));
            }
        });
    }

    @Override
    public String console(String instance) {
        String path = ScaleSet.holding(instance).isPresent() ? ScaleSet.pathOf(instance) : SingleVms.path(instance);
        return Console.read(
                () -> arm.call(HttpMethod.POST, arm.inGroup(path + "/retrieveBootDiagnosticsData"), null, consoles)
                        .accepted()
                        .json(),
                http);
    }

    @Override
    public Duration lag() {
        return Duration.ofMinutes(1);
    }

    @Override
    public Duration listEvery() {
        return Duration.ofSeconds(5);
    }

    private MachineType describe(Group group, String type) {
        Size size = sizeFor(group, type);
        Map<Market, Price> price = prices.of(size.name());
        return size.described(type, price.get(Market.ON_DEMAND), price.get(Market.SPOT));
    }

    private Size sizeFor(Group group, String type) {
        Size size = sizes.named(type);
        if (group.template().fabric() && !size.has("RdmaEnabled")) {
            throw new CloudException(
                    Failure.Kind.FATAL,
                    "",
                    "%s has no InfiniBand. Choose a size with an r in its name, like Standard_HB120rs_v3."
                            .formatted(size.name()));
        }
        return size;
    }

    private ScaleSet set(String name) {
        return sets.computeIfAbsent(name, _ -> new ScaleSet(arm, name, clock));
    }
}
