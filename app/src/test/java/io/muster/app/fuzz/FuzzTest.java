package io.muster.app.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Replays each target's samples, and seeded corruptions of them. {@code tools/fuzz} searches further. */
class FuzzTest {
    private static final int MUTANTS = 400;
    private static final List<String> SIGNS = List.of(" \n\t\0\u00ff\\\"'%$#[]{}(),:;=+-*&|?._@/".split(""));
    private static final List<String> NUMBERS = List.of(
            "0",
            "-1",
            "2147483647",
            "2147483648",
            "999999999",
            "9223372036854775807",
            "999999999999999999",
            "1e999",
            "9".repeat(40));

    private final Random random = new Random(1);

    @ParameterizedTest
    @EnumSource
    void anyInputIsTakenOrRefused(Target target) throws IOException {
        List<String> samples = target.samples().stream()
                .map(sample -> new String(sample, ISO_8859_1))
                .toList();
        var inputs = new ArrayList<>(samples);
        while (inputs.size() < samples.size() + MUTANTS) {
            inputs.add(corrupt(oneOf(random.nextInt(3) > 0 ? samples : inputs), oneOf(samples)));
        }

        var findings = new TreeMap<String, String>();
        for (String input : inputs) {
            try {
                target.take(input.getBytes(ISO_8859_1));
            } catch (RuntimeException | AssertionError | StackOverflowError e) {
                findings.putIfAbsent(placeOf(e), e + " for:\n" + input + "\n");
            }
        }
        assertThat(findings).isEmpty();
    }

    private String corrupt(String input, String other) {
        int from = random.nextInt(input.length() + 1);
        int to = Math.min(input.length(), from + random.nextInt(8));
        String before = input.substring(0, from);
        int borrowed = random.nextInt(other.length());
        return switch (random.nextInt(7)) {
            case 0 -> before + input.substring(to);
            case 1 -> before + oneOf(SIGNS) + input.substring(from);
            case 2 -> before + oneOf(SIGNS) + input.substring(Math.min(from + 1, input.length()));
            case 3 -> before + other.substring(borrowed, Math.min(other.length(), borrowed + 20)) + input.substring(to);
            case 4 -> before + input.substring(from).replaceFirst("[=:,].*", oneOf(List.of("=", ":", ",", "")));
            default -> before + input.substring(from).replaceFirst("\\d+", oneOf(NUMBERS));
        };
    }

    private String oneOf(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static String placeOf(Throwable finding) {
        return Arrays.stream(finding.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("io.muster"))
                .limit(3)
                .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                .toList()
                .toString();
    }
}
