package io.muster.core.value;

/** Keeps text from being more than one plain word to a POSIX shell. */
public final class ShellWord {
    private ShellWord() {}

    public static String quote(String text) {
        return text.matches("[\\w/.+-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
