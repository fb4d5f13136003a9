package io.muster.commands.option;

/** An option as someone gave it; the value is empty for a flag. */
public record Given<T>(Option<T> option, String value) {}
