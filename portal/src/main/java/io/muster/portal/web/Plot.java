package io.muster.portal.web;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;

/**
 * Columns over time, for {@code parts/plot}. It is drawn by the server, so a live page renews it like any other part.
 *
 * @param capacity drawn as a line, and the top of the scale unless a value is above it; 0 for none
 */
public record Plot(String title, String caption, List<Column> columns, double capacity, DoubleFunction<String> words) {
    /** {@code when} is in words. */
    public record Column(Instant start, String when, double value) {}

    /** Without a capacity it is even, and so is whole at half its height. */
    public double top() {
        double most = columns.stream().mapToDouble(Column::value).max().orElse(0);
        if (capacity > 0 && most <= capacity) {
            return capacity;
        }
        double unit = Math.pow(10, Math.floor(Math.log10(Math.max(1, most))));
        return DoubleStream.of(2, 4, 6, 8, 10)
                .map(times -> times * unit)
                .filter(top -> top >= most)
                .findFirst()
                .orElse(most);
    }

    /** In hundredths of the height, and at least a hairline for anything but nothing. */
    public String height(double value) {
        return String.format(Locale.ROOT, "%.1f", value <= 0 ? 0 : Math.max(0.8, 100 * value / top()));
    }

    /** With a decimal while that matters. */
    public static String amount(double value) {
        return String.format(Locale.ROOT, value < 100 ? "%.1f" : "%,.0f", value).replaceFirst("\\.0$", "");
    }
}
