package io.muster.app;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A site's users, profiles and disks. The cluster runs in a mount namespace of its own, in which the user {@code daemon}
 * has a login shell, a home and two more groups, and the folder {@code full} has no room.
 */
@Tag(RealCluster.TAG)
class SiteTest {
    private static final String USER = "daemon";

    private static final String SITE = """
            set -e
            mkdir full closed user
            mount -t tmpfs -o size=4k tiny full
            head -c 4096 /dev/zero >full/filler
            mv profile user/.bash_profile
            sed "/^daemon:/s|[^:]*:[^:]*$|$PWD/user:/bin/bash|" /etc/passwd >passwd
            printf 'physics:x:54321:daemon\\nlicensed:x:54322:daemon\\n' | cat /etc/group - >group
            mount --bind passwd /etc/passwd
            mount --bind group /etc/group
            chmod -R a+rX,go-w closed user passwd group
            "$MUSTER" up --detach
            """;

    private static RealCluster cluster;

    @BeforeAll
    static void start() {
        RealCluster.requireRoot();
        cluster = RealCluster.unstarted("home");
        cluster.write("site.sh", SITE);
        cluster.write("profile", """
                echo Welcome to the cluster
                export PATH=/usr/bin:/bin
                module() { export LOADED=$2; }
                export -f module
                """);
        cluster.runOutside("unshare --mount bash site.sh").succeeded();
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @Test
    void aJobRunsAsItsSubmitterWithAllTheirGroups() {
        assertThat(output("muster run -o ids --wrap 'id -un; id -run; id -Gn'; stat -c %U:%G ids"))
                .isEqualTo("daemon\ndaemon\ndaemon physics licensed\ndaemon:daemon");
    }

    @ParameterizedTest
    @CsvSource({"--export=NONE, unset", "--get-user-env, exported"})
    void aLoginEnvironmentHasModulesAndTheClustersCommands(String option, String variable) {
        cluster.write("modules.sh", """
                #!/bin/bash
                module load gcc
                echo "$LOADED ${MINE-unset} $(command -v sbatch)"
                """);

        assertThat(output("MINE=exported muster run %s modules.sh".formatted(option)))
                .isEqualTo("gcc %s %s/bin/sbatch", variable, cluster.home());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --output | closed/out     | cannot open %s: Permission denied
            --output | closed/new/out | cannot create the folder for %s: Permission denied
            --output | full/out       | cannot write to %s: No space left on device
            --error  | full/err       | cannot write to %s: No space left on device
            --output | /dev/full      | cannot write to %s: No space left on device
            """)
    void aJobWhoseOutputCannotBeWrittenFailsWithThePathAndTheCause(String option, String path, String cause) {
        String job = output("! sbatch --parsable --wait %s=%s --wrap 'touch ran'".formatted(option, path));

        assertThat(output("sacct -nPX -o state -j " + job)).isEqualTo("FAILED");
        assertThat(output("muster why " + job))
                .contains(cause.formatted(cluster.work().resolve(path)));
        assertThat(cluster.work().resolve("ran")).doesNotExist();
    }

    @Test
    void anotherUserCannotReadARunningScriptFromTheSpool() {
        output("sbatch --wrap 'echo \"$0\" >copy; exec sleep 600'");
        cluster.await("test -s copy");

        assertThat(cluster.runAs("bin", "cat \"$(cat copy)\"").err()).contains("slurm_script: Permission denied");
        output("scancel --me");
    }

    private static String output(String script) {
        return cluster.runAs(USER, script).succeeded();
    }
}
