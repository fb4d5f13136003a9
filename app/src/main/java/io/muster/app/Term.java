package io.muster.app;

import io.muster.controller.Leadership;
import io.muster.controller.store.Charter;
import io.muster.controller.store.Seats;
import io.muster.controller.store.Tenure;
import io.muster.core.api.ControllerView;
import io.muster.core.api.Layout;
import io.muster.core.value.Bytes;
import io.muster.protocol.StandbyKit;
import java.util.List;
import java.util.function.Supplier;

/** One tenure of a home's controller, as that sees it. */
final class Term implements Leadership {
    private final Home home;
    private final Tenure tenure;
    private final Supplier<List<Seats.Seen>> seats;
    private Charter confirmed;
    private Charter proposed;

    Term(Home home, Tenure tenure, Charter charter, Supplier<List<Seats.Seen>> seats) {
        this.home = home;
        this.tenure = tenure;
        this.seats = seats;
        confirmed = charter;
        proposed = charter;
    }

    Tenure tenure() {
        return tenure;
    }

    Bytes configuration() {
        return confirmed.configuration();
    }

    /** The hosts of the controllers that use these very ports, since a boot script names only one block. */
    List<String> hostsOn(Ports ports) {
        return seats.get().stream()
                .filter(seen -> seen.seat().port() == ports.first())
                .flatMap(seen -> seen.seat().addresses().stream())
                .toList();
    }

    @Override
    public long epoch() {
        return tenure.epoch();
    }

    @Override
    public boolean holds() {
        return tenure.holds();
    }

    @Override
    public List<ControllerView> controllers() {
        return seats.get().stream()
                .map(seen -> new ControllerView(seen.seat().host(), seen.up(), seen.leading()))
                .toList();
    }

    @Override
    public List<String> addresses() {
        List<Seats.Seen> all = seats.get();
        return all.size() < 2
                ? List.of()
                : all.stream()
                        .map(Seats.Seen::seat)
                        .flatMap(seat ->
                                seat.addresses().stream().map(host -> host + ":" + new Ports(seat.port()).forAgents()))
                        .toList();
    }

    @Override
    public void propose(Bytes configuration, Layout layout) {
        proposed = new Charter(layout.settings().name(), configuration);
        tenure.publish(proposed);
    }

    @Override
    public void withdraw() {
        tenure.publish(confirmed);
    }

    @Override
    public void confirm() {
        confirmed = proposed;
    }

    @Override
    public void handTo(int index) {
        tenure.handTo(seats.get().get(index).seat().name());
    }

    @Override
    public StandbyKit kit() {
        return new Standby(home).kit();
    }

    @Override
    public void end() {
        tenure.close();
    }
}
