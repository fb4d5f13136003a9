package io.muster.commands.text;

import io.muster.core.value.MemorySize;

/** Memory sizes as Slurm converts them. */
public final class Sizes {
    private static final String UNITS = "MGTP";

    private Sizes() {}

    /** In the largest unit of which it is a whole or a half number: {@code 2G}, {@code 1.50G}, {@code 1500M}. */
    public static String format(MemorySize size) {
        long amount = size.mebibytes();
        if (amount == 0) {
            return "0";
        }
        int unit = 0;
        while (amount >= 1024 && amount % 512 == 0 && unit < UNITS.length() - 1) {
            unit++;
            if (amount % 1024 != 0) {
                return amount / 1024 + ".50" + UNITS.charAt(unit);
            }
            amount /= 1024;
        }
        return Long.toString(amount) + UNITS.charAt(unit);
    }
}
