package io.muster.core.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostListTest {
    @Property(seed = "1", tries = 300)
    void foldingLosesNothingAndKeepsTheOrder(@ForAll @Size(max = 30) List<@IntRange(max = 400) Integer> seeds) {
        List<String> names = seeds.stream()
                .map(seed -> List.of("n%d", "n%03d", "r1-g%02d", "login")
                        .get(seed % 4)
                        .formatted(seed / 4))
                .toList();

        assertThat(HostList.expand(HostList.fold(names))).isEqualTo(names);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a[1-",
                "a1]",
                "a[[1]]",
                "a[]",
                "a[x]",
                "a[3-1]",
                "a[1,,2]",
                "a[1-1000001]",
                "a[1-1000]b[1-1000],c"
            })
    void malformedOrHugeListsAreRefused(String list) {
        assertThatThrownBy(() -> HostList.expand(list)).isInstanceOf(BadInputException.class);
    }

    @Test
    void fileOfNamesMaySeparateThemAnyHow() {
        assertThat(HostList.expand(" a[1,3]\r\nb,\tc\n")).containsExactly("a1", "a3", "b", "c");
    }
}
