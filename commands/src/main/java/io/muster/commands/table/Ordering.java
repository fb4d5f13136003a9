package io.muster.commands.table;

import java.util.Comparator;
import java.util.List;

/** The value of {@code --sort}, and the fields that it reads. */
public record Ordering<R>(List<Field<R>> fields, Comparator<R> comparator) {}
