package io.muster.commands.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.core.value.BadInputException;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    private static final Instant NOW = Instant.parse("2026-06-10T14:45:46.5Z");
    private static final Times UTC = times("UTC", "%FT%T");

    private static Times times(String tz, String pattern) {
        return new Times(Zone.parse(tz), pattern, NOW);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            UTC0                             | 14:45 +0000 UTC
            :Europe/Paris                    | 16:45 +0200 CEST
            /usr/share/zoneinfo/Asia/Tokyo   | 23:45 +0900 JST
            UTC+3                            | 11:45 -0300 UTC
            <+0530>-5:30                     | 20:15 +0530 +0530
            CET-1CEST,M3.5.0,M10.5.0/3       | 16:45 +0200 CEST
            AEST-10AEDT,M10.1.0,M4.1.0/3     | 00:45 +1000 AEST
            Nowhere/Land                     | 14:45 +0000 UTC
            """)
    void timesAreShownInTheZoneThatTzNames(String tz, String shown) {
        assertThat(times(tz, "%R %z %Z").format(NOW)).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            %FT%T           | 2026-06-10T14:45:46
            %a %^b %-m %_m  | Wed JUN 6  6
            %D %r           | 06/10/26 02:45:46 PM
            %s %j %U %V %%  | 1781102746 161 23 24 %
            %Q%             | %Q%
            """)
    void aStrftimePatternIsFollowed(String pattern, String shown) {
        assertThat(times("UTC", pattern).format(NOW)).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource({"0,14:45:46", "-1,Ystday 14:45", "1,Tomorr 14:45", "3,Sat 14:45", "-3,7 Jun 14:45", "365,10 Jun 2027"})
    void relativeTimesSayLessTheNearerTheyAre(int days, String shown) {
        assertThat(times("UTC", "relative").format(NOW.plus(Duration.ofDays(days))))
                .isEqualTo(shown);
    }

    @Test
    void theDateLineIgnoresTheCallersFormat() {
        assertThat(times("UTC", "%s").dateLine(NOW)).isEqualTo("Wed Jun 10 14:45:46 2026");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            now,                 2026-06-10T14:45:46
            now+60,              2026-06-10T14:46:46
            NOW+2hours,          2026-06-10T16:45:46
            now-1week,           2026-06-03T14:45:46
            today,               2026-06-10T00:00:00
            tomorrow,            2026-06-11T00:00:00
            noon tomorrow,       2026-06-11T12:00:00
            tomorrowT9:30,       2026-06-11T09:30:00
            noon,                2026-06-11T12:00:00
            teatime,             2026-06-10T16:00:00
            4pm,                 2026-06-10T16:00:00
            12:30 AM,            2026-06-11T00:30:00
            01/31,               2027-01-31T00:00:00
            123126,              2026-12-31T00:00:00
            12.31.26-10:00:05,   2026-12-31T10:00:05
            2030-01-20T12:34,    2030-01-20T12:34:00
            uts100,              1970-01-01T00:01:40
            """)
    void aTimeToWaitForIsTheNextThatFits(String text, String meant) {
        assertThat(UTC.format(UTC.parseFuture(text))).isEqualTo(meant);
    }

    @ParameterizedTest
    @CsvSource({"noon,2026-06-10T12:00:00", "23:00,2026-06-10T23:00:00", "0131,2026-01-31T00:00:00"})
    void aTimeToLookBackToIsInTheCurrentDayOrYear(String text, String meant) {
        assertThat(UTC.format(UTC.parsePast(text))).isEqualTo(meant);
    }

    @Test
    void aTimeIsReadInTheCallersZone() {
        assertThat(times("Europe/Paris", "%T").parseFuture("2027-01-05T09:00")).isEqualTo("2027-01-05T08:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-", "soon", "25:00", "13pm", "now+3x", "2026-02-31", "2026-01", "noon noon", "7"})
    void whatIsNoTimeIsRefusedWithExamples(String text) {
        assertThatThrownBy(() -> UTC.parseFuture(text))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("now+2hours");
    }
}
