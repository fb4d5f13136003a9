package io.muster.cloud.ec2;

import io.muster.cloud.aws.AwsSession;
import io.muster.cloud.head.Notebook;
import io.muster.core.cloud.Ec2Head;
import io.muster.core.head.Design;
import io.muster.core.head.Head;
import software.amazon.awssdk.services.ec2.Ec2Client;

/** Each kind of thing that a whole cluster has in an account. */
record Parts(Estate estate, Account account, Subnets subnets, Firewalls firewalls, Staging staging, Roles roles)
        implements AutoCloseable {
    static Parts open(Design design, Notebook notebook) {
        Ec2Head settings = ((Head.InEc2) design.head().place()).settings();
        var session = new AwsSession(settings.access());
        var estate = new Estate(
                design, settings, notebook, session, new PacedEc2(session.patientClient(Ec2Client.builder())));
        var subnets = new Subnets(estate);
        var staging = new Staging(estate);
        return new Parts(
                estate,
                new Account(estate),
                subnets,
                new Firewalls(estate, subnets),
                staging,
                new Roles(estate, new Rights(estate, staging)));
    }

    HeadInstance head() {
        return new HeadInstance(estate, subnets, firewalls, roles);
    }

    Members members() {
        return new Members(estate);
    }

    ElasticIp address() {
        return new ElasticIp(estate);
    }

    Placements placements() {
        return new Placements(estate);
    }

    Disks disks() {
        return new Disks(estate, subnets);
    }

    Efs efs() {
        return new Efs(estate, subnets, firewalls);
    }

    Fsx fsx() {
        return new Fsx(estate, subnets, firewalls);
    }

    ClusterLogs logs() {
        return new ClusterLogs(estate);
    }

    @Override
    public void close() {
        roles.close();
        staging.close();
        estate.ec2().close();
        estate.session().close();
    }
}
