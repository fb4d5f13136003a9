package io.muster.config.importing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AzureSizesTest {
    @ParameterizedTest
    @CsvSource({
        "Standard_F4s_v2, 4, 2, 8, 0, false",
        "standard_d4ADS_v5, 4, 2, 16, 0, false",
        "Standard_D8pls_v5, 8, 8, 16, 0, false",
        "Standard_D12_v2, 4, 4, 28, 0, false",
        "Standard_E16-4s_v5, 4, 2, 128, 0, false",
        "Standard_E96s_v5, 96, 48, 672, 0, false",
        "Standard_HB120rs_v3, 120, 120, 448, 0, true",
        "Standard_NC24ads_A100_v4, 24, 24, 220, 1, false",
        "Standard_ND96isr_H100_v5, 96, 96, 1900, 8, true"
    })
    void knowsSizesByRuleOrByTable(String name, int cpus, int cores, long gibibytes, int gpus, boolean infiniband) {
        MachineType size = MachineType.find("azure", name).orElseThrow();

        assertThat(List.of(size.cpus(), size.cores(), size.memory() / 1024, size.gpus(), size.fastNetwork()))
                .isEqualTo(List.of(cpus, cores, gibibytes, gpus, infiniband));
    }

    @Test
    void guessesNoGpuOrHpcSize() {
        assertThat(MachineType.find("azure", "Standard_ND999_X1_v9")).isEmpty();
    }
}
