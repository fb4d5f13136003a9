package io.muster.app;

/** Why a cluster cannot be started or stopped. The message names the cause and the fix. */
final class LaunchException extends RuntimeException {
    LaunchException(String message) {
        super(message, null, false, false);
    }
}
