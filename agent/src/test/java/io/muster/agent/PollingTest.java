package io.muster.agent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PollingTest extends Supervision {
    @Override
    Confinement confinement() {
        return Confinement.POLLING;
    }

    @Test
    void nodeSaysThatItPolls() {
        assertThat(hello.facts().confinement()).isEqualTo("polling");
    }
}
