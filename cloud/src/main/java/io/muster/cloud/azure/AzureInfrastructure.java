package io.muster.cloud.azure;

import io.muster.cloud.head.Depot;
import io.muster.cloud.head.Finding;
import io.muster.cloud.head.Infrastructure;
import io.muster.cloud.head.Member;
import io.muster.cloud.head.Notebook;
import io.muster.cloud.head.Step;
import io.muster.core.cloud.AzureVenue;
import io.muster.core.head.Design;
import io.muster.core.head.Draft;
import io.muster.core.head.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A whole cluster in one of Azure's resource groups. */
public final class AzureInfrastructure implements Infrastructure {
    private final Design design;
    private final Notebook notebook;
    private final Map<String, String> environment;
    private @Nullable Estate estate;

    /** {@code environment} is all that it sees of the process's. */
    public AzureInfrastructure(Design design, Notebook notebook, Map<String, String> environment) {
        this.design = design;
        this.notebook = notebook;
        this.environment = environment;
    }

    @Override
    public List<Finding> check() {
        return Preflight.of(estate());
    }

    @Override
    public List<Step> foundations() {
        var network = new HeadNetwork(estate());
        var disks = new HeadDisks(estate());
        var steps = new ArrayList<Step>();
        steps.add(new Step("Make the resource group", this::makeGroup));
        if (estate().settings().subnet().isEmpty()) {
            steps.add(new Step("Make the network", network::makeNetwork));
        }
        if (estate().settings().securityGroup().isEmpty()) {
            steps.add(new Step("Make the security group", network::makeFirewall));
        }
        steps.add(new Step("Make the head's addresses", network::makeNic));
        steps.add(new Step("Make the storage account", () -> BlobDepot.make(estate())));
        steps.add(new Step("Make the identities and their roles", new Permissions(estate())::grant));
        disks.all().stream()
                .filter(Storage::isNew)
                .forEach(storage -> steps.add(new Step("Make the disk " + storage.name(), () -> disks.make(storage))));
        return steps;
    }

    @Override
    public Depot depot() {
        return BlobDepot.of(estate());
    }

    @Override
    public List<Step> headUp(String userData) {
        return List.of(
                new Step("Start the head's VM", () -> head().bringUp(userData, new SshAccess(estate()).publicKey())));
    }

    @Override
    public String locate(Storage storage) {
        return new HeadDisks(estate()).devices(storage);
    }

    @Override
    public void resolve(Draft file) {
        AzureVenue venue = estate().venue();
        AzureVenue.Endpoints endpoints = venue.endpoints();
        String identity = new Permissions(estate()).nodeIdentity();
        for (Draft group : file.items("nodes")) {
            if (group.text("provider").filter("azure"::equalsIgnoreCase).isEmpty()) {
                continue;
            }
            Map<String, Object> own = group.child("azure").keys();
            own.putIfAbsent("subscription", venue.subscription());
            own.putIfAbsent("resourceGroup", venue.resourceGroup());
            own.putIfAbsent("region", venue.region());
            own.putIfAbsent("subnet", estate().subnet());
            if (!identity.isEmpty()) {
                own.putIfAbsent("identity", identity);
            }
            if (!endpoints.equals(AzureVenue.Endpoints.PUBLIC)) {
                own.putIfAbsent(
                        "endpoints",
                        new TreeMap<>(Map.of(
                                "login", endpoints.login(),
                                "management", endpoints.management(),
                                "prices", endpoints.prices(),
                                "metadata", endpoints.metadata())));
                group.child("boot").keys().putIfAbsent("metadata", endpoints.metadata());
            }
        }
    }

    @Override
    public List<Step> headDown() {
        return List.of(new Step("Deallocate the head's VM", head()::deallocate));
    }

    @Override
    public List<Step> headRemoval() {
        return List.of(new Step("Remove the head's VM", () -> {
            head().remove();
            new SshAccess(estate()).forgetHost();
        }));
    }

    @Override
    public List<Step> removal() {
        return new Removal(estate()).steps();
    }

    @Override
    public List<Member> members() {
        return Members.of(estate());
    }

    @Override
    public List<String> connect(String user, List<String> arguments) {
        return new SshAccess(estate()).commandLine(user, arguments);
    }

    @Override
    public String console() {
        Resources resources = estate().resources();
        return Console.read(
                () -> resources.post(head().id() + "/retrieveBootDiagnosticsData", null),
                resources.session().http());
    }

    /** One that exists gets no tag, so it is never taken for the cluster's own. */
    private void makeGroup() {
        estate().settle();
        if (estate().resources().find(estate().group()).isEmpty()) {
            estate().resources().put(estate().group(), estate().body());
        }
    }

    private HeadVm head() {
        return new HeadVm(estate());
    }

    private synchronized Estate estate() {
        if (estate == null) {
            estate = Estate.of(design, notebook, environment);
        }
        return estate;
    }
}
