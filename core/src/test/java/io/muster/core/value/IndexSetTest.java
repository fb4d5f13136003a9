package io.muster.core.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndexSetTest {
    private static IndexSet of(Set<Integer> indices) {
        return IndexSet.of(indices.stream().mapToInt(Integer::intValue));
    }

    @Property(seed = "2", tries = 300)
    void textReadsBackAsTheSameSet(
            @ForAll @Size(min = 1, max = 40) Set<@IntRange(max = 60) Integer> indices,
            @ForAll @IntRange(min = 1, max = 5000) int scale) {
        IndexSet set = IndexSet.of(indices.stream().mapToInt(index -> index * scale));

        assertThat(IndexSet.parse(set.toString())).isEqualTo(set).hasSameHashCodeAs(set);
    }

    @Property(seed = "3", tries = 300)
    void setSplitsIntoWhatAnotherHasAndLacks(
            @ForAll Set<@IntRange(max = 50) Integer> one, @ForAll Set<@IntRange(max = 50) Integer> other) {
        IndexSet shared = of(one).within(of(other));

        assertThat(shared.stream())
                .containsExactlyElementsOf(
                        one.stream().filter(other::contains).sorted().toList());
        assertThat(of(one).minus(of(other)).plus(shared)).isEqualTo(of(one));
        assertThat(of(one).containsAll(of(other))).isEqualTo(one.containsAll(other));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"0-99999|0-99999", "1-10:4|1,5,9", "0-20:2|0-20:2", "65530-65540,3|3,65530-65540"})
    void isShownAsSlurmShowsIt(String given, String shown) {
        assertThat(IndexSet.parse(given)).hasToString(shown);
    }
}
