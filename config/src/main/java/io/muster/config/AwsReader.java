package io.muster.config;

import io.muster.core.cloud.AwsAccess;
import io.muster.core.cloud.CloudWatch;
import java.util.List;

/** Reads how a service of AWS is reached, and the {@code logs} section. */
final class AwsReader {
    private static final List<String> RETENTION_DAYS =
            List.of("1 3 5 7 14 30 60 90 120 150 180 365 400 545 731 1096 1827 2192 2557 2922 3288 3653".split(" "));
    private static final int USUAL_RETENTION_DAYS = 180;

    private AwsReader() {}

    static AwsAccess access(Section section) {
        return new AwsAccess(
                section.require("region").matching("[a-z]{2,4}(-[a-z]+)+-\\d+", "a region, like eu-west-1"),
                section.find("profile").map(Value::text).orElse(""),
                section.find("endpoint").map(Value::url).orElse(""));
    }

    static CloudWatch logs(Value logs, String cluster) {
        var section = new Section(logs, List.of("region", "profile", "endpoint", "group", "retention"));
        return new CloudWatch(
                access(section),
                section.find("group")
                        .map(group -> group.matching(
                                "(?!aws/)[\\w./#-]{1,512}",
                                "up to 512 letters, digits and _ - / . #, not after 'aws/'"))
                        .orElse("/muster/" + cluster),
                section.find("retention").map(AwsReader::retention).orElse(USUAL_RETENTION_DAYS));
    }

    private static int retention(Value value) {
        String days = value.matching(
                "(?i)forever|(%s)d".formatted(String.join("|", RETENTION_DAYS)),
                "forever, or one of the periods that CloudWatch has: %sd"
                        .formatted(String.join("d, ", RETENTION_DAYS)));
        return days.equalsIgnoreCase("forever")
                ? CloudWatch.FOR_EVER
                : Integer.parseInt(days.substring(0, days.length() - 1));
    }
}
