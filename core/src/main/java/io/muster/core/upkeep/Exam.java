package io.muster.core.upkeep;

import java.util.List;

/** What every host is asked to look at. */
public record Exam(long number, List<String> users, List<String> names, List<String> folders) {}
