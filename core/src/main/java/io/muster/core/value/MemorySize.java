package io.muster.core.value;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whole mebibytes, because that is the unit Slurm users request and see. */
public record MemorySize(long mebibytes) {
    public static final MemorySize ZERO = new MemorySize(0);

    /** A pebibyte, so that a size times any count of CPUs still fits a long. */
    private static final long LARGEST = 1L << 30;

    private static final String UNITS = "KMGTP";
    private static final Pattern FORM =
            Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?) ?(?:([KMGTP])(?:I?B)?)?", Pattern.CASE_INSENSITIVE);

    public MemorySize {
        if (mebibytes < 0) {
            throw new IllegalArgumentException("negative memory size: " + mebibytes);
        }
    }

    /** Reads {@code 500}, {@code 2G}, {@code 2gb} or {@code 2.5GiB}, rounding up. */
    public static MemorySize parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches()) {
            throw new BadInputException("'%s' is not a size. Write it like 500M or 2G.".formatted(text));
        }
        int unit = UNITS.indexOf(requireNonNullElse(form.group(2), "M").toUpperCase(Locale.ROOT));
        BigDecimal mebibytes = new BigDecimal(form.group(1))
                .multiply(BigDecimal.valueOf(1L << (10 * unit)))
                .divide(BigDecimal.valueOf(1024), 0, RoundingMode.CEILING);
        if (mebibytes.compareTo(BigDecimal.valueOf(LARGEST)) > 0) {
            throw new BadInputException(
                    "'%s' is over 1P. A size without a unit is in megabytes: write it like 2G.".formatted(text));
        }
        return new MemorySize(mebibytes.longValueExact());
    }

    public long bytes() {
        return mebibytes << 20;
    }

    /** In the largest unit that keeps it whole: {@code 2G}, but {@code 1500M}. */
    @Override
    public String toString() {
        long amount = mebibytes;
        int unit = 1;
        while (amount > 0 && amount % 1024 == 0 && unit < UNITS.length() - 1) {
            amount /= 1024;
            unit++;
        }
        return Long.toString(amount) + UNITS.charAt(unit);
    }
}
