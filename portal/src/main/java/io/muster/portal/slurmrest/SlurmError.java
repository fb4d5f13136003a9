package io.muster.portal.slurmrest;

import io.javalin.http.HttpStatus;
import io.muster.core.api.ErrorCode;

/** An error by Slurm's number and words. */
record SlurmError(int number, String text) {
    private static final int UNSPECIFIED = -1;

    static SlurmError of(HttpStatus status) {
        return switch (status) {
            case UNAUTHORIZED -> new SlurmError(1007, "Protocol authentication error");
            case FORBIDDEN -> of(ErrorCode.ACCESS_DENIED);
            case BAD_REQUEST -> new SlurmError(9001, "Failure during parsing");
            case NOT_FOUND -> new SlurmError(9003, "Nothing found with query");
            default -> new SlurmError(UNSPECIFIED, status.getMessage());
        };
    }

    static SlurmError of(ErrorCode code) {
        int number = switch (code) {
            case INVALID_PARTITION -> 2000;
            case ACCESS_DENIED -> 2002;
            case GROUP_DENIED -> 2003;
            case NODES_NOT_IN_PARTITION -> 2004;
            case TOO_MANY_CPUS -> 2005;
            case INVALID_NODE_COUNT -> 2006;
            case INVALID_USER -> 2010;
            case TOO_LARGE -> 2012;
            case NO_MATCHING_NODE, NODE_LACKS_CPUS, NODE_LACKS_MEMORY, NODE_LACKS_DISK, NODE_SIZE_UNKNOWN -> 2014;
            case NODES_BUSY -> 2016;
            case INVALID_JOB_ID -> 2017;
            case INVALID_NODE_NAME -> 2018;
            case STILL_PENDING -> 2024;
            case INVALID_TASK_COUNT -> 2025;
            case INVALID_NODE_STATE -> 2028;
            case INVALID_FEATURE -> 2029;
            case NOT_SUPPORTED -> 2036;
            case DISABLED -> 2037;
            case INVALID_DEPENDENCY -> 2038;
            case BATCH_ONLY -> 2039;
            case ACCOUNT_DENIED -> 2045;
            case INVALID_LICENSES -> 2048;
            case TOO_MANY_JOBS -> 2050;
            case INVALID_TIME_LIMIT -> 2051;
            case RESERVATION_DENIED -> 2052;
            case INVALID_RESERVATION -> 2053;
            case INVALID_TIME -> 2054;
            case INVALID_QOS -> 2066;
            case PARTITION_CLOSED -> 2070;
            case CIRCULAR_DEPENDENCY -> 2071;
            case INVALID_GRES -> 2072;
            case NOT_PENDING -> 2073;
            case INVALID_ARRAY -> 2081;
            case ALREADY_FINISHED -> 2084;
            case NOT_RUNNING -> 2085;
            case NOT_SUSPENDED -> 2087;
            case INVALID_NICE -> 2123;
            case INVALID_MIN_TIME -> 2124;
            default -> UNSPECIFIED;
        };
        return new SlurmError(number, code.text());
    }
}
