package io.muster.app;

import io.muster.commands.Commands;
import io.muster.core.value.ShellWord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** Writes what users of a cluster run and source: {@code bin} and {@code env}. */
final class UserFiles {
    private static final Path STUB_FROM_BIN = Path.of("..", "libexec", "muster");

    private UserFiles() {}

    static void write(Home home, Installation installation) throws IOException {
        for (String name : Commands.NAMES) {
            Path link = home.bin().resolve(name);
            if (!Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
                Files.createSymbolicLink(link, STUB_FROM_BIN);
            }
        }
        Daemon server = Daemon.of(home).getFirst();
        String muster = """
                #!/bin/sh
                # Written by muster up. What needs no cluster takes a JVM; the running cluster answers everything else.
                home=%s
                # A killed daemon leaves its socket and pid file behind, so the process itself is looked for.
                can_start() {
                  [ -O %s ] && ! grep -qs %s "/proc/$(cat "$home/run/%s.pid" 2>/dev/null || echo 0)/cmdline"
                }
                case ${1-} in
                  up | down | restart | backup | restore | join | store | cluster | pcluster | import | simulate) ;;
                  run) can_start || exec %s "$@" ;;
                  gpu) [ "${2-}" = explain ] || exec %5$s "$@" ;;
                  *) exec %5$s "$@" ;;
                esac
                MUSTER_HOME=$home exec %s %s "$@"
                """.formatted(
                        quote(home),
                        quote(home.state()),
                        server.subcommand(),
                        server.title(),
                        quote(home.stub()),
                        quote(installation.program("launch")),
                        quote(Installation.java()));
        Home.write(home.bin().resolve("muster"), muster, Home.OPEN);
        String pcluster = "#!/bin/sh\nexec %s pcluster \"$@\"\n"
                .formatted(quote(home.bin().resolve("muster")));
        Home.write(home.bin().resolve("pcluster"), pcluster, Home.OPEN);
        String env = """
                # Written by muster up. Source this file to put this cluster's commands on PATH.
                export MUSTER_HOME=%s
                case $PATH in
                  "$MUSTER_HOME/bin":*) ;;
                  *) PATH=$MUSTER_HOME/bin:$PATH ;;
                esac
                export PATH
                """.formatted(quote(home));
        Home.write(home.env(), env, Home.READABLE);
    }

    /** As one word of a shell command. */
    static String quote(Object word) {
        return ShellWord.quote(word.toString());
    }
}
