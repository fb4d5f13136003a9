package io.muster.core.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.core.user.Identity;
import io.muster.core.value.IndexSet;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobFilesTest {
    @ParameterizedTest
    @CsvSource({
        "%x-%A_%a.%j.%u,/work/fit-7_12.9.root",
        "/logs/%4a-%b-%20j,/logs/0012-2-0000000009",
        "100%%-%q,/work/100%-%q",
        "a\\%j,/work/a%j",
        "%J.%s.%t.%n,/work/9.batch.0.0"
    })
    void patternsAreFilledIn(String pattern, String path) {
        JobSpec spec = JobSpec.named("fit", "/work");
        IndexSet task = IndexSet.of(12);
        Job job = JobBuilder.builder()
                .id(new JobId(9))
                .array(new ArrayPart(new JobId(7), task, false, 0, ArrayPart.Shape.of(task)))
                .origin(new Origin(Identity.ROOT, Identity.ROOT, "head", 0, "/work", "", 0, List.of()))
                .spec(spec.withBatch(spec.batch().withOutput(pattern)))
                .state(new JobState.Pending())
                .build();

        assertThat(JobFiles.of(job)).isEqualTo(new JobFiles("/dev/null", path, path));
    }
}
