package io.muster.app.recovery;

import io.muster.app.cloud.MachineScenes;
import io.muster.app.gpu.GpuScenes;
import io.muster.app.sim.SimulatedCluster;
import io.muster.controller.AgentLink;
import io.muster.controller.Leadership;
import io.muster.controller.store.Store;
import io.muster.core.api.Request;
import io.muster.core.host.Applicant;
import io.muster.core.job.Attempt;
import io.muster.core.job.Exit;
import io.muster.core.job.Gate;
import io.muster.core.job.Holder;
import io.muster.core.job.JobSpec;
import io.muster.core.job.Origin;
import io.muster.core.job.Payload;
import io.muster.core.job.Status;
import io.muster.core.job.Verdict;
import io.muster.core.node.Endpoint;
import io.muster.core.node.NodeFacts;
import io.muster.core.node.NodeLoad;
import io.muster.core.node.NodeSpec;
import io.muster.core.step.Step;
import io.muster.core.step.StepBuilder;
import io.muster.core.step.StepId;
import io.muster.core.step.StepUsage;
import io.muster.core.user.Caller;
import io.muster.core.user.Identity;
import io.muster.core.value.Bytes;
import io.muster.core.value.IndexSet;
import io.muster.core.value.MemorySize;
import io.muster.core.value.TimeLimit;
import io.muster.protocol.JoinToken;
import io.muster.protocol.Notice;
import io.muster.protocol.Order;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** A cluster's life, in which all that has been added to the format since the first samples comes to be stored. */
final class Scenes {
    private static final Caller ALICE = new Caller(new Identity(1001, "alice"), new Identity(1001, "alice"), List.of());

    private static final AgentLink DEAF = new AgentLink() {
        @Override
        public void send(Order order) {}

        @Override
        public void close(String why) {}
    };

    private final SimulatedCluster cluster;

    private Scenes(SimulatedCluster cluster) {
        this.cluster = cluster;
    }

    /** Opens the scenes' cluster. Its mail and posts are for that port, and wait until a test releases their lanes. */
    static MachineScenes open(Supplier<Store> stores, int port) throws IOException {
        String config = Files.readString(Sample.FOLDER.resolve("scenes.yaml")).replace("PORT", Integer.toString(port));
        return new MachineScenes(stores, config, Set.of("MAIL", "WEBHOOK")::contains);
    }

    static void play(Supplier<Store> stores, int port) throws IOException {
        MachineScenes machines = open(stores, port);
        try (SimulatedCluster cluster = machines.cluster()) {
            var scenes = new Scenes(cluster);
            scenes.accounts();
            scenes.steps();
            scenes.announcements();
            scenes.preemption();
            scenes.countedResources();
            scenes.pbs();
            scenes.nodeFaults();
            scenes.hosts();
            scenes.reboots();
            GpuScenes.play(cluster);
            machines.play();
            scenes.reservations();
        }
    }

    private void accounts() {
        cluster.out("""
                sacctmgr -i add qos bound Description=everything Priority=5 UsageFactor=2 PreemptExemptTime=5:00
                Flags=DenyOnLimit,NoDecay,OverPartQOS,PartitionMaxNodes,PartitionTimeLimit,RequiresReservation
                GrpJobs=90 GrpSubmitJobs=91 GrpTRES=cpu=92 GrpTRESMins=cpu=9300
                GrpTRESRunMins=cpu=9400 GrpWall=9500 MaxJobsPerAccount=80 MaxJobsPerUser=81 MaxSubmitJobsPerAccount=82
                MaxSubmitJobsPerUser=83 MaxTRES=cpu=84 MaxTRESMins=cpu=8500 MaxTRESPerAccount=cpu=86
                MaxTRESPerNode=cpu=87 MaxTRESPerUser=gres/gpu=4 MaxTRESRunMinsPerAccount=cpu=8800
                MaxTRESRunMinsPerUser=cpu=8900 MaxWall=7-0 MinTRES=cpu=1""");
        cluster.out("""
                sacctmgr -i add account optics Parent=physics Description=light Organization=science
                QOS=normal,bound DefaultQOS=bound Priority=7 MaxJobs=50 MaxSubmitJobs=51""");
        cluster.out("sacctmgr -i add user bob Account=optics Partition=batch AdminLevel=Operator");
        cluster.out("sacctmgr -i modify user alice set AdminLevel=Administrator");
        cluster.out("scontrol update PartitionName=strict MaxTime=20");
    }

    private void steps() {
        for (Holder holder : Holder.values()) {
            JobSpec spec = JobSpec.named("shell", "/work").withHolder(holder);
            var origin = new Origin(ALICE.user(), ALICE.group(), "login", 0, "/work", "salloc", 0, List.of());
            var nothing = new Payload(Bytes.EMPTY, Bytes.EMPTY, Bytes.EMPTY);
            cluster.controller().request(ALICE, new Request.Submit(spec, Gate.OPEN, null, 0, origin, nothing, null));
        }
        cluster.out("scancel -u alice");
        String job = cluster.as("alice").submit("-J train -w n1");
        cluster.out("scontrol requeue " + job);
        Step step = StepBuilder.builder()
                .id(new StepId(attemptOn("n1"), 1))
                .name("epoch")
                .places(List.of(new Step.Place("n1", IndexSet.of(0, 1, 2), IndexSet.of(0), 100, IndexSet.of(0))))
                .overlap(true)
                .distribution("Block")
                .limit(new TimeLimit(20))
                .commandLine("srun epoch")
                .start(cluster.now())
                .build();
        pass(10);
        var spread = new StepUsage.Spread(6144, 1024, 1, 3072, 2);
        var usage =
                new StepUsage(3, Duration.ofSeconds(5), Duration.ofSeconds(1), 6144, spread, spread, spread, spread);
        var end = new Step.End(Verdict.of(Status.FAILED), new Exit(3, 0), usage, cluster.now());
        cluster.node("n1").tell(new Notice.Steps(1, List.of(step.withEnd(end))));
        cluster.exit(job, 0);
    }

    private void announcements() {
        String array = cluster.submit("-a 0-1 --mail-type=END");
        cluster.exit(array + "_0", 0);
        cluster.exit(array + "_1", 2);
        String job = cluster.submit("-t 10 --mail-type=TIME_LIMIT_50");
        pass(5);
        cluster.exit(job, 0);
    }

    private void preemption() {
        for (String mode : List.of("requeue", "cancel", "suspend")) {
            cluster.submit("-J victim -w n1 -c4 --mem=1G -q " + mode);
            cluster.out("scancel " + cluster.submit("-J hasty -w n1 -c4 --mem=1G -q urgent"));
            cluster.pass(Duration.ofSeconds(1));
            cluster.out("scancel -n victim");
        }
    }

    private void countedResources() {
        cluster.submit("-J counted -w n1,n3 --exclusive -L matlab:2 --gres=fpga:1");
        cluster.submit("-J counted -N2 --switches=1@1");
        pass(2);
        cluster.out("scancel -n counted");
    }

    private void pbs() {
        cluster.out("""
                qsub -N chunks -A Root -p -5 -j oe -k d -R o -S /bin/sh -W sandbox=PRIVATE,stagein=a@head:/a,stageout=b@head:/b
                -l select=2:ncpus=1:mem=1gb:fpga=1:ib=true,place=scatter:group=arch,walltime=90 -- true""");
        cluster.out("qsub -N chunks -l select=1:ngpus=1 -q gpu -W depend=on:1 -- true");
        cluster.out("qdel -x " + cluster.out("qsub -h -l ncpus=2 -- true"));
        cluster.out("scancel -n chunks");
    }

    private void nodeFaults() {
        String job = cluster.submit("-J stuck -w n3,n4");
        cluster.node("n4").ignoreStops();
        cluster.exit(job, 0);
        pass(3);
        cluster.node("n4").tell(new Notice.Checked("Node check failed: hot"));
    }

    private void hosts() {
        NodeSpec hardware = NodeSpec.of("h1", 16, new MemorySize(64_000))
                .withGpus(new NodeSpec.Gpus("a100", 1, false, List.of("/dev/nvidia0")));
        join("--partition joined", hardware);
        join("--login", NodeSpec.of("login1", 2, new MemorySize(4000)));
        cluster.premises().setLeadership(new Leadership() {
            @Override
            public long epoch() {
                return 1;
            }
        });
        join("--standby", NodeSpec.of("standby1", 2, new MemorySize(4000)));
        cluster.out("muster token --partition joined --ttl 24:00:00");
        var facts = new NodeFacts(
                "boot 0",
                "h1",
                "x86_64",
                "Linux",
                "test",
                "polling",
                cluster.now(),
                cluster.now(),
                false,
                new Endpoint("192.0.2.7", 7003, "h1"));
        cluster.controller()
                .agents()
                .open("h1", DEAF)
                .orElseThrow()
                .receive(new Notice.Hello(
                        Notice.VERSION, facts, new NodeLoad(0, new MemorySize(1000)), List.of(), List.of()));
    }

    private void reboots() {
        for (String options : List.of("", "ASAP nextstate=RESUME", "nextstate=DOWN")) {
            cluster.out("scontrol reboot %s h1".formatted(options));
            cluster.out("scontrol update NodeName=h1 State=RESUME");
        }
    }

    private void reservations() {
        reserve("brief", "StartTime=now Duration=2 Nodes=n1 Licenses=matlab:1");
        cluster.submit("-J inside --reservation=brief -L matlab -t 1 --exclusive");
        cluster.submit("-J orphan --reservation=brief --begin=now+1hour -t 1");
        pass(3);
        for (String terms : List.of(
                "Nodes=ALL Flags=MAINT,IGNORE_JOBS,WEEKLY",
                "Nodes=ALL PartitionName=gpu Flags=PART_NODES,WEEKEND",
                "Nodes=n1 Flags=FLEX,OVERLAP,ANY_NODES,MAGNETIC,NO_HOLD_JOBS_AFTER,HOURLY",
                "NodeCnt=1 Flags=STATIC_ALLOC,DAILY",
                "Nodes=n1 Flags=TIME_FLOAT")) {
            reserve("passing", "StartTime=now+60minutes Duration=10 " + terms);
            cluster.out("scontrol delete ReservationName=passing");
        }
        reserve("course", "StartTime=now Duration=60 NodeCnt=1 Features=ib Comment=lab Flags=WEEKDAY,REPLACE_DOWN");
        cluster.out("scontrol create reservation Name=idle StartTime=now Duration=60 Nodes=g2 Groups=physics"
                + " Accounts=physics Flags=PURGE_COMP=30");
        pass(1);
    }

    private void reserve(String name, String terms) {
        cluster.out("scontrol create reservation Name=%s Users=root %s".formatted(name, terms));
    }

    private void join(String options, NodeSpec hardware) {
        String line = cluster.out("muster token " + options);
        String secret =
                JoinToken.parse(line.substring(line.lastIndexOf(' ') + 1)).secret();
        cluster.controller()
                .hostSessions()
                .join(secret, new Applicant("key-" + hardware.name(), "192.0.2.7", 0, hardware));
    }

    private Attempt attemptOn(String node) {
        return cluster.node(node).running().getFirst().job().attempt();
    }

    private void pass(int minutes) {
        for (int minute = 0; minute < minutes; minute++) {
            cluster.pass(Duration.ofMinutes(1));
        }
    }
}
