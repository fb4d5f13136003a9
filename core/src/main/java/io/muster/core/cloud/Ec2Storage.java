package io.muster.core.cloud;

import io.soabase.recordbuilder.core.RecordBuilder;

/**
 * How new shared storage is made on AWS. Zero or empty leaves a value to AWS, whose own words the others are.
 *
 * @param volumeType a disk's; likewise {@code iops} and {@code snapshot}, from which it starts
 * @param throughput in MiB/s: a disk's or an EFS's whole, and Lustre's for each TiB
 * @param lastSnapshot whether a snapshot of a disk is kept when it is deleted
 * @param performanceMode an EFS's; likewise {@code throughputMode}
 * @param deploymentType Lustre's; likewise the rest
 */
@RecordBuilder
public record Ec2Storage(
        boolean encrypted,
        String kmsKey,
        String volumeType,
        int iops,
        int throughput,
        String snapshot,
        boolean lastSnapshot,
        String performanceMode,
        String throughputMode,
        String deploymentType,
        String storageType,
        String driveCache,
        String compression,
        String importPath,
        String exportPath,
        String autoImport) {
    public static final Ec2Storage DEFAULT =
            new Ec2Storage(true, "", "gp3", 0, 0, "", false, "", "", "SCRATCH_2", "", "", "", "", "", "");
}
