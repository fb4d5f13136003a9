package io.muster.app;

import io.muster.config.ClusterFile;
import io.muster.config.ConfigException;
import io.muster.controller.Leadership;
import io.muster.controller.Premises;
import io.muster.core.api.Difference;
import io.muster.core.api.Layout;
import io.muster.core.api.Request;
import io.muster.core.api.UnavailableException;
import io.muster.core.cloud.Clouds;
import io.muster.core.host.Joining;
import io.muster.core.login.Directory;
import io.muster.core.value.BadInputException;
import io.muster.core.value.Bytes;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The home and the machine of a running controller. */
final class HomePremises implements Premises {
    private static final Logger LOG = LoggerFactory.getLogger(HomePremises.class);

    private final Home home;
    private final Ports ports;
    private final String pin;
    private final HeadLogins logins;
    private final Leadership leadership;
    private final Clouds clouds;
    private Bytes inForce;

    HomePremises(Home home, Ports ports, String pin, Bytes inForce) {
        this(home, ports, pin, inForce, Leadership.SOLE, new HomeClouds(home));
    }

    HomePremises(Home home, Ports ports, String pin, Bytes inForce, Leadership leadership, Clouds clouds) {
        this.leadership = leadership;
        this.clouds = clouds;
        this.home = home;
        this.ports = ports;
        this.pin = pin;
        this.inForce = inForce;
        logins = new HeadLogins(home);
    }

    @Override
    public Request.Reconfigure.File stored() {
        try {
            return new Request.Reconfigure.File(home.config().toString(), Bytes.of(Home.contentOf(home.config())));
        } catch (IOException e) {
            throw new UnavailableException("Cannot read " + e.getMessage(), e);
        }
    }

    @Override
    public Layout parse(Request.Reconfigure.File file) {
        try {
            Layout layout = home.parse(file.name(), file.content().toArray());
            new HomeStore(home).checkUnmoved(ClusterFile.store(file.content().toArray()));
            HomeAddress.check(layout.settings().portal());
            logins.check(layout.settings().logins());
            return layout;
        } catch (ConfigException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw new UnavailableException("Cannot inspect this machine: " + e.getMessage(), e);
        }
    }

    @Override
    public List<Difference> settingsChangedBy(Request.Reconfigure.File file) {
        return ClusterFile.settingsChanged(inForce.toArray(), file.content().toArray());
    }

    @Override
    public void store(Bytes content) {
        try {
            Home.writeDurably(home.config(), content.toArray());
        } catch (IOException e) {
            throw new UnavailableException("Cannot write %s: %s".formatted(home.config(), e.getMessage()), e);
        }
    }

    /** Only {@code muster up} reads what is written here, and it writes both anew. */
    @Override
    public void enforced(Bytes content, Layout layout) {
        inForce = content;
        try {
            home.keepRunningConfig(content.toArray());
            PidFiles.write(
                    home,
                    OptionalLong.of(ProcessHandle.current().pid()),
                    home.isStandby() ? List.of() : layout.localNames());
        } catch (IOException e) {
            LOG.warn("Cannot note the new configuration in {}", home, e);
        }
        admitUsers(layout);
    }

    /** The cluster runs on without them, and the next change or start tries again. */
    void admitUsers(Layout layout) {
        try {
            logins.apply(layout.settings().logins());
        } catch (IOException | BadInputException e) {
            LOG.error("Cannot bring this machine's users into line: {}", e.getMessage());
        }
    }

    @Override
    public String passwordOf(Directory directory) {
        return logins.password(directory);
    }

    @Override
    public Clouds clouds() {
        return clouds;
    }

    @Override
    public Leadership leadership() {
        return leadership;
    }

    @Override
    public String portalAddress(Layout layout) {
        var standby = new Standby(home);
        return HomeAddress.url(standby.own(layout.settings().portal()), standby.own(layout.joining()), ports);
    }

    @Override
    public String pin() {
        return pin;
    }

    @Override
    public List<String> joinAddresses(Joining joining) {
        return hosts(new Standby(home).own(joining)).stream()
                .map(host -> host + ":" + ports.forJoining())
                .toList();
    }

    /** Which of a machine's networks another shares cannot be known here, so all are offered. */
    static List<String> hosts(Joining joining) {
        InetAddress listen = InetAddress.ofLiteral(joining.listen());
        List<String> hosts;
        if (joining.address() != null && !listen.isLoopbackAddress()) {
            hosts = List.of(joining.address());
        } else {
            hosts = listen.isAnyLocalAddress() ? ownAddresses() : List.of(joining.listen());
        }
        return hosts.stream()
                .map(host -> host.contains(":") ? "[" + host + "]" : host)
                .toList();
    }

    @Override
    public boolean isClosed(Joining joining) {
        return InetAddress.ofLiteral(joining.listen()).isLoopbackAddress();
    }

    /** IPv6 only where there is no IPv4, and loopback only where there is nothing else. */
    private static List<String> ownAddresses() {
        var all = new ArrayList<InetAddress>();
        try {
            for (NetworkInterface card : NetworkInterface.networkInterfaces()
                    .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                    .toList()) {
                if (card.isUp() && !card.isLoopback()) {
                    card.inetAddresses()
                            .filter(address -> !address.isLinkLocalAddress())
                            .forEach(all::add);
                }
            }
        } catch (SocketException e) {
            throw new UnavailableException(
                    "Cannot list this machine's addresses. Give hosts.address in cluster.yaml.", e);
        }
        if (all.stream().anyMatch(Inet4Address.class::isInstance)) {
            all.removeIf(address -> !(address instanceof Inet4Address));
        }
        return all.isEmpty()
                ? List.of(Joining.DEFAULT.listen())
                : all.stream()
                        .map(address -> address.getHostAddress().replaceFirst("%.*", ""))
                        .toList();
    }
}
