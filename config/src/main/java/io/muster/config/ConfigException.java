package io.muster.config;

/** A configuration that cannot be used. The message gives the file, the line, the cause and the fix. */
public final class ConfigException extends RuntimeException {
    ConfigException(String place, String problem) {
        super(place + ": " + problem, null, false, false);
    }
}
