package io.muster.portal.web;

import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.function.Consumer;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A port whose web server is loaded when the first connection waits on it, so that a cluster which nobody looks at pays
 * nothing for it. It is plain HTTP on loopback, and HTTPS on anything else.
 */
public final class LazyServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LazyServer.class);
    private static final int BACKLOG = 512;

    private final ServerSocketChannel channel;
    private final Selector arrivals;
    private @Nullable Stack stack;

    private LazyServer(ServerSocketChannel channel, Selector arrivals) {
        this.channel = channel;
        this.arrivals = arrivals;
    }

    public static LazyServer bind(InetSocketAddress listen, Address address, Consumer<JavalinConfig> setup)
            throws IOException {
        ServerSocketChannel channel = ServerSocketChannel.open();
        try {
            channel.setOption(StandardSocketOptions.SO_REUSEADDR, true)
                    .bind(listen, BACKLOG)
                    .configureBlocking(false);
        } catch (IOException e) {
            channel.close();
            throw new IOException("Cannot listen on port %d: %s".formatted(listen.getPort(), e.getMessage()), e);
        }
        var server = new LazyServer(channel, Selector.open());
        channel.register(server.arrivals, SelectionKey.OP_ACCEPT);
        Thread.ofPlatform().daemon().name("portal").start(() -> server.awaitFirst(address, setup));
        return server;
    }

    public int port() {
        return channel.socket().getLocalPort();
    }

    @Override
    public synchronized void close() throws IOException {
        arrivals.close();
        if (stack != null) {
            stack.stop();
        }
        channel.close();
    }

    private void awaitFirst(Address address, Consumer<JavalinConfig> setup) {
        try {
            arrivals.select();
            load(address, setup);
        } catch (ClosedSelectorException _) {
            LOG.debug("Port {} was closed unvisited", port());
        } catch (IOException | RuntimeException e) {
            LOG.error("The portal cannot start on port {}", port(), e);
            refuseVisitors();
        }
    }

    private synchronized void load(Address address, Consumer<JavalinConfig> setup) throws IOException {
        if (arrivals.isOpen()) {
            arrivals.close();
            stack = new Stack(channel, address, setup);
        }
    }

    private void refuseVisitors() {
        try {
            close();
        } catch (IOException e) {
            LOG.warn("Cannot close port {}", port(), e);
        }
    }

    /** A class of its own, since verifying it loads much of Jetty. */
    private static final class Stack {
        /** How long a connection may be silent. Time spent writing an upload to slow storage does not count. */
        private static final Duration IDLE = Duration.ofMinutes(5);

        private final Javalin javalin;

        Stack(ServerSocketChannel channel, Address address, Consumer<JavalinConfig> setup) throws IOException {
            SslContextFactory.Server tls =
                    channel.socket().getInetAddress().isLoopbackAddress() ? null : new SslContextFactory.Server();
            if (tls != null) {
                tls.setSslContext(address.tls());
            }
            javalin = Javalin.create(config -> {
                        config.startup.showJavalinBanner = false;
                        config.startup.showOldJavalinVersionWarning = false;
                        config.startup.startupWatcherEnabled = false;
                        config.concurrency.useVirtualThreads = true;
                        config.http.compressionStrategy = CompressionStrategy.NONE;
                        config.jetty.addConnector((server, http) -> connector(server, http, tls, channel));
                        setup.accept(config);
                    })
                    .start();
        }

        void stop() {
            javalin.stop();
        }

        private static ServerConnector connector(
                Server server,
                HttpConfiguration http,
                SslContextFactory.@Nullable Server tls,
                ServerSocketChannel channel) {
            http.setSendServerVersion(false);
            if (tls != null) {
                http.addCustomizer(new SecureRequestCustomizer(false));
            }
            var connector = new ServerConnector(
                    server, 1, 1, AbstractConnectionFactory.getFactories(tls, new HttpConnectionFactory(http)));
            connector.setIdleTimeout(IDLE.toMillis());
            try {
                connector.open(channel);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return connector;
        }
    }
}
