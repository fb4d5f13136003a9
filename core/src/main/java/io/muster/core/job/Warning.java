package io.muster.core.job;

import io.muster.core.value.Signal;
import java.time.Duration;

/** {@code --signal}: tells a job that its time is nearly up. */
public record Warning(Signal signal, SignalTarget target, Duration lead) {}
